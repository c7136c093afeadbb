import { parseMoment } from "../schema/calendar.js";
import { HqlError, showValue } from "../schema/error.js";
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  calendarOf,
  type DecimalType,
  DOUBLE,
  decimal,
  describeType,
  type HiveType,
  INT,
  type IntegerKind,
  isFloating,
  isInteger,
  isText,
  MAX_DECIMAL_PRECISION,
  STRING,
  VOID,
} from "../schema/hive-type.js";
import { type Literal, NONE, type Scalar } from "./expression.js";
import { ruleError } from "./rules.js";
import { INTEGER_MAX } from "./type-rules.js";

/** Trusts that the value suits the type. Values from outside go through {@link scalarOf}. */
export function literal(value: Scalar, type: HiveType): Literal {
  return { kind: "literal", type, nullable: value === null, traits: 0, depth: 0, args: NONE, value };
}

export const TRUE: Literal = literal(true, BOOLEAN);
export const FALSE: Literal = literal(false, BOOLEAN);

const DECIMAL_TEXT = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const TIMESTAMP_TEXT = /^(\d{4}-\d\d-\d\d) ([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?( [\w/+:-]+)?$/;

/** A number's exact digits and the smallest decimal type that holds them; `undefined` if none does. */
export function exactDecimal(value: unknown): { readonly text: string; readonly type: DecimalType } | undefined {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "bigint") return undefined;
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return undefined;
  const [, sign, before = "", after = "", exponent = "0"] = DECIMAL_TEXT.exec(String(value)) ?? [];
  const digits = before + after;
  if (digits === "" || digits.length > 200) return undefined;
  const point = before.length + Number(exponent);
  const whole = digits.slice(0, Math.max(point, 0)).padEnd(point, "0").replace(/^0+/, "");
  const fraction = ("0".repeat(Math.max(-point, 0)) + digits.slice(Math.max(point, 0))).replace(/0+$/, "");
  const precision = whole.length + fraction.length;
  if (precision > MAX_DECIMAL_PRECISION) return undefined;
  const text = `${sign === "-" && precision > 0 ? "-" : ""}${whole || "0"}${fraction && `.${fraction}`}`;
  return { text, type: decimal(Math.max(precision, 1), fraction.length) };
}

function isInt(value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value;
}

function integerValue(value: unknown, kind: IntegerKind): Scalar | undefined {
  if (kind === "int" && isInt(value)) return value + 0;
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
  const whole = BigInt(value as number);
  if (whole > INTEGER_MAX[kind] || whole < -INTEGER_MAX[kind] - 1n) return undefined;
  return kind === "bigint" ? whole : Number(whole);
}

/** The value in the form a literal of this scalar type holds, or `undefined` if it would not be stored unchanged. */
export function scalarOf(value: unknown, type: HiveType): Scalar | undefined {
  if (value === null) return null;
  const format = calendarOf(type);
  if (format !== undefined) {
    const expected = type.kind === "string" ? "string" : "number";
    return typeof value === expected && parseMoment(String(value), format) ? (value as Scalar) : undefined;
  }
  switch (type.kind) {
    case "string":
      return typeof value === "string" ? value : undefined;
    case "varchar":
    case "char":
      return typeof value === "string" && [...value].length <= type.length ? value : undefined;
    case "tinyint":
    case "smallint":
    case "int":
    case "bigint":
      return integerValue(value, type.kind);
    case "float":
    case "double":
      return typeof value === "number" ? value : undefined;
    case "decimal": {
      const exact = exactDecimal(value);
      if (exact === undefined || exact.type.scale > type.scale) return undefined;
      const fits = exact.text === "0" || exact.type.precision - exact.type.scale <= type.precision - type.scale;
      return fits ? exact.text : undefined;
    }
    case "boolean":
      return typeof value === "boolean" ? value : undefined;
    case "binary":
      return value instanceof Uint8Array ? value : undefined;
    case "date":
      return typeof value === "string" && parseMoment(value, "yyyy-MM-dd") ? value : undefined;
    case "timestamp":
    case "timestamptz": {
      if (typeof value !== "string") return undefined;
      const text = value.length === 10 ? `${value} 00:00:00` : value;
      const [, day = "", , , zone] = TIMESTAMP_TEXT.exec(text) ?? [];
      return parseMoment(day, "yyyy-MM-dd") && (zone === undefined || type.kind === "timestamptz") ? text : undefined;
    }
    default:
      return undefined;
  }
}

const EXAMPLES: Readonly<Partial<Record<HiveType["kind"], string>>> = {
  date: ' Write it as "2031-03-01".',
  timestamp: ' Write it as "2031-03-01 12:00:00".',
};

export function valueMismatch(value: unknown, type: HiveType, place: string = "The value"): HqlError {
  if (value === undefined) {
    return new HqlError(`${place} is undefined. Check the spelling of the column, or pass null for NULL.`);
  }
  const inexact = typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value);
  const hint = inexact ? " A JavaScript number past 2^53 has lost digits: pass a bigint." : EXAMPLES[type.kind];
  return new HqlError(`${place} ${showValue(value)} is not a valid ${describeType(type)}.${hint ?? ""}`, {
    rule: "type-mismatch",
  });
}

/** A literal of exactly this scalar type. */
export function scalarLiteral(value: unknown, type: HiveType, place?: string): Literal {
  const scalar = scalarOf(value, type);
  if (scalar === undefined) throw valueMismatch(value, type, place);
  return literal(scalar, type);
}

/** A literal of the type that a JavaScript value has on its own. */
export function inferredLiteral(value: unknown): Literal {
  if (typeof value === "string") return literal(value, STRING);
  if (typeof value === "number") return literal(value, isInt(value) && !Object.is(value, -0) ? INT : DOUBLE);
  if (typeof value === "boolean") return value ? TRUE : FALSE;
  if (typeof value === "bigint") return scalarLiteral(value, BIGINT);
  if (value === null) return literal(null, VOID);
  if (value instanceof Uint8Array) return literal(value, BINARY);
  if (value === undefined) throw valueMismatch(value, VOID, "An expression");
  throw ruleError("type-mismatch", `Expected an expression or a plain value, but got ${showValue(value)}.`);
}

/** A literal to stand beside an expression of this type. It may be wider: an int can be compared with 2.5. */
export function literalBeside(value: unknown, type: HiveType): Literal {
  if (calendarOf(type) !== undefined || value === null) return scalarLiteral(value, type);
  if (isInt(value) && isInteger(type)) return literal(value + 0, INT);
  if (isText(type)) return scalarLiteral(value, STRING);
  if (isInteger(type) && typeof value !== "string") {
    if (typeof value === "number" && !Number.isInteger(value)) {
      const exact = exactDecimal(value);
      return exact === undefined ? literal(value, DOUBLE) : literal(exact.text, exact.type);
    }
    return scalarLiteral(value, BIGINT);
  }
  if (type.kind === "decimal") {
    const exact = exactDecimal(value);
    if (exact !== undefined) return literal(exact.text, exact.type);
  }
  return scalarLiteral(isFloating(type) && typeof value === "bigint" ? Number(value) : value, type);
}
