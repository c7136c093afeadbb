// Whether two runs gave the same rows. Each allowance has a verdict of its own, so that a report shows it.

export type Row = readonly unknown[];

export interface Outcome {
  readonly rows?: readonly Row[];
  readonly error?: string;
  readonly ms: number;
}

const DECIMAL = /^-?\d+\.(\d+)$/;
/** A sum of doubles depends on the order of its terms. */
const DOUBLE_TOLERANCE = 1e-12;
/** The fewest places that an engine gives a quotient of decimals. */
const QUOTIENT_PLACES = 6;

/** Numbers of different types or scales are one value if they are equal. */
function exactText(value: unknown): string {
  if (value === null) return "null";
  const text = String(value);
  return `value ${DECIMAL.test(text) ? text.replace(/\.?0+$/, "") : text}`;
}

function isExact(a: unknown, b: unknown): boolean {
  return exactText(a) === exactText(b);
}

function isClose(a: unknown, b: unknown): boolean {
  if (isExact(a, b)) return true;
  if (a === null || b === null) return false;
  const gap = Math.abs(Number(a) - Number(b));
  if (typeof a === "number" && typeof b === "number") return gap <= DOUBLE_TOLERANCE * Math.abs(a);
  const places = [a, b].map((each) => DECIMAL.exec(String(each))?.[1]?.length ?? 0);
  const fewest = Math.min(...places);
  // One quotient, rounded to two different scales.
  return fewest >= QUOTIENT_PLACES && fewest < Math.max(...places) && gap <= 10 ** -fewest;
}

type Equality = (a: unknown, b: unknown) => boolean;

function sameRow(a: Row, b: Row | undefined, equal: Equality): boolean {
  return a.length === b?.length && a.every((value, i) => equal(value, b[i]));
}

function inAnyOrder(expected: readonly Row[], found: readonly Row[], equal: Equality): boolean {
  const left = [...found];
  return expected.every((row) => {
    const at = left.findIndex((other) => sameRow(row, other, equal));
    return at >= 0 && left.splice(at, 1).length === 1;
  });
}

/** Those in capitals are failures. */
export type Verdict =
  | "same"
  | "same, but only NULL or 0"
  | "same, but empty"
  | "same, in another order"
  | "same to the last places"
  | "same to the last places, in another order"
  | "original rejected"
  | "BOTH REJECTED"
  | "OURS REJECTED"
  | "DIFFERENT";

export function isFailure(found: Verdict): boolean {
  return found === found.toUpperCase();
}

export function verdict({ rows: expected }: Outcome, { rows: found }: Outcome): Verdict {
  if (found === undefined) return expected === undefined ? "BOTH REJECTED" : "OURS REJECTED";
  if (expected === undefined) return "original rejected";
  if (expected.length !== found.length) return "DIFFERENT";
  if (expected.length === 0) return "same, but empty";
  const inOrder = (equal: Equality): boolean => expected.every((row, i) => sameRow(row, found[i], equal));
  // An aggregate of no rows proves as little as an empty result.
  const isBlank = expected.flat().every((value) => value === null || isExact(value, 0));
  if (inOrder(isExact)) return isBlank ? "same, but only NULL or 0" : "same";
  if (inOrder(isClose)) return "same to the last places";
  if (inAnyOrder(expected, found, isExact)) return "same, in another order";
  return inAnyOrder(expected, found, isClose) ? "same to the last places, in another order" : "DIFFERENT";
}
