import { expect, it } from "vitest";
import { calendarFormatOf, isSmall, partitionValues } from "../../codegen/server/inspect.js";
import { DATE, INT, STRING } from "../../src/schema/hive-type.js";

it("reads a partition's values", () => {
  expect(partitionValues("dt=2031%2F03%2F01/k=a%3Db%25")).toEqual(["2031/03/01", "a=b%"]);
});

it.each([
  [["2031-03-01", "9999-12-31", "__HIVE_DEFAULT_PARTITION__"], STRING, "yyyy-MM-dd"],
  [["2031030123"], INT, "yyyyMMddHH"],
  [["2031-03-01", "latest"], STRING, undefined],
  [["2031-03-01", "20310302"], STRING, undefined],
  [["10000101"], INT, undefined],
  [["2031-03-01"], DATE, undefined],
  [[], STRING, undefined],
])("finds the format of %j", (values, type, format) => {
  expect(calendarFormatOf(values, type)).toBe(format);
});

it.each([
  [[["", "totalSize", "423"]], true],
  [
    [
      ["", "totalSize", "423"],
      ["", "rawDataSize", "900000000"],
    ],
    false,
  ],
  [[["", "totalSize", "0"]], undefined],
  [[["totalSize", "int", ""]], undefined],
  [
    [
      ["Partition Statistics", "423 bytes"],
      ["Statistics", "90000000 bytes"],
    ],
    true,
  ],
  [[["Statistics", "90000000 bytes, 10 rows"]], false],
])("sizes %j", (description, small) => {
  expect(isSmall(description)).toBe(small);
});
