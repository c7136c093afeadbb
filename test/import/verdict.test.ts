import { expect, it } from "vitest";
import { isFailure, verdict } from "../../bench/tpc/verdict.js";

const compared = (a?: unknown[][], b?: unknown[][]) => verdict({ rows: a, ms: 1 }, { rows: b, ms: 1 });

it.each([
  ["a cent in a large sum", [["91234567.10"]], [["91234567.11"]]],
  ["small doubles", [[1e-8]], [[2e-8]]],
  ["quotients of one scale", [["0.333333"]], [["0.333334"]]],
  ["a value rounded to cents", [["0.33"]], [["0.333333"]]],
  ["NULL and its text", [[null]], [["null"]]],
  ["NULL and zero", [[null]], [[0]]],
  ["a leading zero", [["01"]], [["1"]]],
  ["a missing column", [[1, null]], [[1]]],
  ["another count of one row", [[1], [1], [2]], [[1], [2], [2]]],
])("the TPC runner reports %s as a difference", (_, a, b) => expect(compared(a, b)).toBe("DIFFERENT"));

it.each([
  ["same", [["10.50", 2n]], [["10.5", 2]]],
  ["same, but empty", [], []],
  ["same, but only NULL or 0", [[null, 0n]], [[null, 0n]]],
  ["same, in another order", [[1], [2]], [[2], [1]]],
  ["same to the last places", [[0.1 + 0.2, "0.666667"]], [[0.3, "0.66666667"]]],
  ["original rejected", undefined, []],
])("the TPC runner names the allowance in: %s", (expected, a, b) => {
  expect(compared(a, b)).toBe(expected);
  expect(isFailure(compared(a, b))).toBe(false);
});

it("the TPC runner fails whenever the job is rejected", () => {
  expect([compared([], undefined), compared(undefined, undefined)].map(isFailure)).toEqual([true, true]);
});
