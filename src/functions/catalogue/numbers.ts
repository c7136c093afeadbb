import { anyNullable, type Expression } from "../../plan/expression.js";
import { widen } from "../../plan/operators.js";
import { BIGINT, INT, isInteger } from "../../schema/hive-type.js";
import { irregular, type Quirks, type Resolved, type Site, scalar } from "../entry.js";
import { capped } from "../results.js";
import { asDeclared, BEFORE_HIVE4, bracketed, literalOf, nanAsNull, operandOf } from "../spellings.js";
import { united } from "./conditionals.js";

const total = scalar(["number"], "double");
const partial = scalar(["number"], "double", "nullable");
const arc = scalar(["number"], "double", "nullable", {
  spark: nanAsNull,
  hive2: ({ text, args: [x] }) => `if(abs(${x}) <= 1, ${text}, NULL)`,
});
const hyperbolic = scalar(["number"], "double", "strict", { lacking: [BEFORE_HIVE4, "Write it with fn.exp."] });
const power = scalar(["double", "double"], "double");
const shift = irregular("scalar", "shift", ["integer", "int"], ([value, bits]) => {
  const { args, type } = bitwise([value as Expression]);
  const all = [...args, bits as Expression];
  return { args: all, type, nullable: anyNullable(all) };
});

const toWhole = scalar(["number"], "whole", "strict", {
  // Hive takes a whole number through a double, which loses digits.
  hive: (site) => (isInteger(operandOf(site, 0).type) ? `CAST(${site.args[0]} AS bigint)` : site.text),
  spark: (site) => {
    const { type } = operandOf(site, 0);
    return type.kind === "decimal" && type.scale === 0 ? asDeclared(site) : site.text;
  },
});

function rounded(args: readonly Expression[]): Resolved {
  const [{ type, nullable }, digits] = args as [Expression, Expression?];
  if (type.kind !== "decimal") return { args, type, nullable };
  const places = Number(literalOf(digits) ?? 0);
  const scale = Math.max(places, 0);
  return { args, type: capped(type.precision - type.scale + (places < type.scale ? 1 : 0) + scale, scale), nullable };
}

const ROUNDING: Quirks = {
  // Spark never adds places, and always adds a whole digit.
  spark: (site) => {
    const { type } = operandOf(site, 0);
    const places = Number(literalOf(site.call.args[1]) ?? 0);
    return type.kind === "decimal" && (places >= type.scale || places < 0) ? asDeclared(site) : site.text;
  },
};
const rounding = irregular("scalar", "round", ["wideNumber", "places?"], rounded, ROUNDING);

function bitwise(operands: readonly Expression[]): Resolved {
  const type = operands.some((operand) => operand.type.kind === "bigint") ? BIGINT : INT;
  return { args: operands.map((operand) => widen(operand, type)), type, nullable: anyNullable(operands) };
}

function infix(operator: string): Quirks {
  return { everywhere: (site) => `(${bracketed(site, 0)} ${operator} ${bracketed(site, 1)})` };
}

function remainder(operands: readonly Expression[], name: string): Resolved {
  const { args, type, nullable } = united(operands, name);
  return { args, type, nullable: nullable || !Number(literalOf(args[1])) };
}

const PMOD: Quirks = {
  // Hive adds the divisor to the remainder on the way, which overflows if it is over half the type's range.
  hive: (site) => {
    const { type, args } = site.call;
    if (!isInteger(type) || Math.abs(Number(literalOf(args[1]))) < 2 ** 30) return site.text;
    const wide = type.kind === "int" ? "bigint" : "decimal(20,0)";
    return asDeclared({ ...site, text: `pmod(CAST(${site.args[0]} AS ${wide}), CAST(${site.args[1]} AS ${wide}))` });
  },
  spark: (site) => {
    if (Number(literalOf(site.call.args[1])) > 0) return site.text;
    const [a, b] = [bracketed(site, 0), bracketed(site, 1)];
    return `if(${b} < 0, -pmod(-${a}, -${b}), pmod(${a}, nullif(${b}, 0)))`;
  },
};

function logarithm({ text, args: [base, value], call }: Site): string {
  if (value === undefined || Number(literalOf(call.args[0])) > 1) return text;
  return `(ln(${value}) / nullif(ln(${base}), 0D))`;
}

export const NUMBERS = {
  /** The number without its sign. */
  abs: scalar(["wideNumber"], "widened"),
  /** -1, 0 or 1, as a double. */
  sign: scalar(["double"], "double"),
  /** `round(x, places = 0)`: rounds half away from zero. */
  round: rounding,
  /** `bround(x, places = 0)`: rounds half to the even neighbour. */
  bround: rounding,
  /** The greatest whole number that is not above this one. */
  floor: toWhole,
  /** The least whole number that is not below this one. */
  ceil: toWhole,
  /** The least whole number that is not below this one. */
  ceiling: toWhole,
  /** `pmod(a, b)`: the remainder with the sign of `b`, so never negative for a positive `b`; NULL if `b` is 0. */
  pmod: irregular("scalar", "pmod", ["wideNumber", "wideNumber"], remainder, PMOD),
  /** `pow(x, y)`: `x` to the power `y`. */
  pow: power,
  /** `power(x, y)`: `x` to the power `y`. */
  power,
  /** The square root; NULL for a negative number. */
  sqrt: scalar(["number"], "double", "nullable", { spark: nanAsNull }),
  /** The cube root. */
  cbrt: total,
  /** e to this power. */
  exp: total,
  /** The natural logarithm; NULL unless the number is positive. */
  ln: partial,
  /** `log(base, x)`, or `log(x)` for base e; NULL where there is no such logarithm. */
  log: scalar(["number", "number?"], "double", "nullable", { everywhere: logarithm }),
  /** The logarithm to base 2; NULL unless the number is positive. */
  log2: partial,
  /** The logarithm to base 10; NULL unless the number is positive. */
  log10: partial,
  /** The factorial of 0 to 20; NULL for any other number. */
  factorial: scalar(["int"], "bigint", "nullable"),
  /** The sine of an angle in radians. */
  sin: total,
  /** The cosine of an angle in radians. */
  cos: total,
  /** The tangent of an angle in radians. */
  tan: total,
  /** The arc sine; NULL outside -1 to 1. */
  asin: arc,
  /** The arc cosine; NULL outside -1 to 1. */
  acos: arc,
  /** The arc tangent. */
  atan: total,
  /** The hyperbolic sine. Hive 4 and Spark. */
  sinh: hyperbolic,
  /** The hyperbolic cosine. Hive 4 and Spark. */
  cosh: hyperbolic,
  /** The hyperbolic tangent. Hive 4 and Spark. */
  tanh: hyperbolic,
  /** Radians as degrees. */
  degrees: total,
  /** Degrees as radians. */
  radians: total,
  /** The number π. */
  pi: scalar([], "double"),
  /** The number e. */
  e: scalar([], "double"),
  /** `rand(seed?)`: a number from 0 up to 1, drawn anew for each row and each time a task is retried. */
  rand: scalar(["count?"], "double", "strict", { volatile: true, bounds: [0, 1] }),
  /** `width_bucket(x, min, max, n)`: which of `n` equal buckets holds `x`; 0 below, `n + 1` above. Not on Hive 2. */
  width_bucket: scalar(["double", "double", "double", "positive"], "int", "nullable", {
    lacking: [["hive2"], "Write it with fn.floor."],
    spark: asDeclared,
  }),
  /** `shiftleft(x, bits)`: moves the bits left, dropping those that leave. */
  shiftleft: shift,
  /** `shiftright(x, bits)`: moves the bits right, keeping the sign. */
  shiftright: shift,
  /** `shiftrightunsigned(x, bits)`: moves the bits right, filling with zeros. */
  shiftrightunsigned: shift,
  /** `a & b`: the bits set in both. */
  bitand: irregular("scalar", "bitwise", ["integer", "integer"], bitwise, infix("&")),
  /** `a | b`: the bits set in either. */
  bitor: irregular("scalar", "bitwise", ["integer", "integer"], bitwise, infix("|")),
  /** `a ^ b`: the bits set in just one. */
  bitxor: irregular("scalar", "bitwise", ["integer", "integer"], bitwise, infix("^")),
};
