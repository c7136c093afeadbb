import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readNested } from "../../src/client/decode/nested.js";
import { decimalText, timestampText } from "../../src/client/decode/text.js";
import { t } from "../../src/schema/column-type.js";

test.each([
  ["1.5", 2, "1.50"],
  ["1.500", 2, "1.50"],
  ["1.505", 2, "1.505"],
  ["-7", 0, "-7"],
  ["7.0", 0, "7"],
  ["0E-10", 10, "0.0000000000"],
  ["-1.2E-7", 9, "-0.000000120"],
  ["1.2E+3", 1, "1200.0"],
  ["NaN", 1, undefined],
])("the decimal %s at scale %i reads %s", (text, scale, expected) => {
  expect(decimalText(text, scale)).toBe(expected);
});

test.each([
  ["2031-03-01 12:00:00.0", "2031-03-01 12:00:00"],
  ["2031-03-01 12:00:10", "2031-03-01 12:00:10"],
  ["2031-03-01 12:00:10.000000", "2031-03-01 12:00:10"],
  ["2031-03-01 12:00:00.102000", "2031-03-01 12:00:00.102"],
  ["2031-03-01 12:00:00.000000001", "2031-03-01 12:00:00.000000001"],
  ["2031-03-01 12:00:00.0 Europe/Paris", "2031-03-01 12:00:00 Europe/Paris"],
  ["2031-03-01 12:00:00.50 +01:00", "2031-03-01 12:00:00.5 +01:00"],
])("the timestamp %s reads %s", (text, expected) => {
  expect(timestampText(text)).toBe(expected);
});

describe("nested text", () => {
  test.each([
    [
      "{1:9223372036854775807,-2:null}",
      t.map(t.int, t.bigint),
      new Map([
        [1, 2n ** 63n - 1n],
        [-2, null],
      ]),
    ],
    [
      '{"1":"NaN","2":-0.0}',
      t.map(t.bigint, t.double),
      new Map([
        [1n, Number.NaN],
        [2n, -0],
      ]),
    ],
    ["[NaN,-Infinity,1.0E10]", t.array(t.double), [Number.NaN, Number.NEGATIVE_INFINITY, 1e10]],
    [
      '{"userid":1.5,"__proto__":[]}',
      t.struct({ userId: t.decimal(5, 2), ["__proto__"]: t.array(t.int) }),
      { userId: "1.50", ["__proto__"]: [] },
    ],
    ['{1:"null"}', t.uniontype(t.int, t.string), { tag: 1, value: "null" }],
  ])("%s", (text, type, expected) => {
    expect(readNested(text, type.hiveType)).toEqual(expected);
  });

  test("any strings come back", () => {
    const type = t.array(t.array(t.string)).hiveType;
    const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...'"\\,]}:\n') }));
    const property = fc.property(fc.array(fc.array(fc.option(text))), (value) => {
      expect(readNested(JSON.stringify(value), type)).toEqual(value);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    ['["1"]', t.array(t.int), /is int in the schema, but the server sent text/],
    ["[1]", t.array(t.string), /is string in the schema, but the server sent a number/],
    ["[2147483648]", t.array(t.int), /is int/],
    ["[1.5]", t.array(t.bigint), /is bigint/],
    ['["soon"]', t.array(t.date), /is date/],
    ['{"a":1,"b":2}', t.struct({ a: t.int }), /no field b in the schema/],
    ['{"a":1}', t.struct({ a: t.int, b: t.int }), /field b in the schema, but not on the server/],
    ['{"c":1}', t.struct({ a: t.int }), /field a in the schema where the server has c/],
    ['["a]', t.array(t.string), /does not fit/],
    ["[1]]", t.array(t.int), /does not fit/],
  ])("%s is refused", (text, type, message) => {
    expect(() => readNested(text, type.hiveType)).toThrow(message);
  });
});
