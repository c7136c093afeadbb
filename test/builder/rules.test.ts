import * as library from "typed-hql";
import { beforeAll, describe, expect, test } from "vitest";
import { type CompileError, errorsIn, runModule } from "../support/compiler.js";
import { CASES, PRELUDE } from "./rule-cases.js";

const TYPOS = [
  "o.where(({ o }) => o.stauts.isNull())",
  'from(orderIds.as("s")).select(({ s }) => ({ id: s.Id }))',
  "o.leftJoin(users, ({ o, users }) => o.id.eq(users.id)).select(({ users }) => ({ n: users.names }))",
];
const VANISHING = [
  "orders.partition({ dt: undefined as string | undefined })",
  "orders.partition({} as { dt?: string })",
  "orders.partition({ dt: { from: dt, to: undefined as string | undefined } })",
  "orders.partition([{ dt: undefined as string | undefined }])",
  "orders.partition({ dt, hr: 5 })",
];

const moduleFor = (code: string) => `${PRELUDE}export const result = ${code.replace(/[«»]/g, "")};`;
const run = (code: string) => runModule(moduleFor(code), library).result as library.Statement;
const errors = new Map<string, CompileError[]>();

beforeAll(() => {
  const all = [...Object.values(CASES).flatMap(({ refused, sound }) => [...refused, ...sound]), ...TYPOS, ...VANISHING];
  for (const [i, found] of errorsIn(all.map(moduleFor)).entries()) errors.set(all[i], found);
});

describe.each(Object.entries(CASES))("%s", (rule, { fix, refused, sound }) => {
  test.each(refused)("refuses %s", (code) => {
    const [error] = errors.get(code) ?? [];
    expect(error?.at).toBe(/«(.*)»/.exec(code)?.[1]);
    expect(error.message.slice(0, 400)).toContain(`${rule}: `);
    expect(error.message.slice(0, 400)).toMatch(fix);
    // Lists that the types cannot see into are merged or reviewed, so this rule never throws.
    if (rule !== "multi-insert") expect(() => run(code)).toThrow(expect.objectContaining({ name: "HqlError", rule }));
  });

  test.each(sound)("takes %s", (code) => {
    expect(errors.get(code)).toEqual([]);
    expect(library.compile(run(code)).statements[0].hql).toContain("SELECT");
  });
});

test.each(TYPOS)("a mistyped column gets a suggestion: %s", (code) => {
  expect(errors.get(code)?.[0].message).toMatch(/Did you mean '(status|id|name)'\?/);
});

test.each(VANISHING)("a partition bound cannot vanish: %s", (code) => {
  expect(errors.get(code)).toHaveLength(1);
  expect(() => run(`from(${code})`)).toThrow(library.HqlError);
});

test.each([
  ["no-cartesian", "o.join(users, ({ o, users }) => o.user_id.gt(users.id))"],
  ["no-cartesian", "o.leftJoin(users, ({ o }) => o.user_id.eq(o.user_id))"],
  ["unused-predicate", "o.where(({ o }) => o.id.eq(1) && o.city_id.eq(2))"],
  ["unused-predicate", "o.select(({ o }) => ({ big: o.id.gt(9) ? 1 : 0 }))"],
  ["unused-predicate", "o.where(({ o }) => o.id.eq(1).and(o.id.eq(2)) && exists(from(users)))"],
  ["type-mismatch", "o.where(({ o }) => o.id === o.user_id)"],
  ["type-mismatch", 'orders.partition({ dt: "20310301" })'],
  ["type-mismatch", 'o.where(({ o }) => o.shipped.eq(lit("2031-03-01")))'],
  ["duplicate-alias", 'o.join(users.as("O"), ({ o, O }) => o.user_id.eq(O.id))'],
  ["partition-required", 'orders.allPartitions(" ")'],
  ["no-cartesian", 'o.crossJoin(users, "")'],
])("%s is found at run time in %s", (rule, code) => {
  expect(() => run(code)).toThrow(expect.objectContaining({ name: "HqlError", rule }));
});

test.each(["o.select(({ o }) => ({ n: o.id + 1 }))", "job({ day }, ({ day }) => [`${day}`])"])(
  "an expression has no JavaScript value: %s",
  (code) => {
    expect(() => run(code)).toThrow("An expression has no value in JavaScript");
  },
);
