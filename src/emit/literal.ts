import { type Dialect, isOldHive, unsupported } from "../dialect/dialects.js";
import type { Scalar } from "../plan/expression.js";
import { exactDecimal } from "../plan/literal.js";
import { HqlError, showValue } from "../schema/error.js";
import { type HiveType, isComplex, sameType, typeText } from "../schema/hive-type.js";
import { quote } from "./names.js";

// Quotes, `;` and control characters confuse script splitters and comment strippers, and `${` is substituted even
// inside a literal. A final backslash makes HiveServer2 think that the closing quote is escaped.
const NEEDS_ESCAPE = /[\\'";`\uFFFE\uFFFF\p{Cs}]|[^ -~\x80-\u{10FFFF}]|\$(?=\{)/gu;
const MAY_NEED_ESCAPE = /[^ !#%&(-:<-[\]-_a-~]/;

/** The text between a string literal's quotes. */
export function escapeText(text: string): string {
  if (!MAY_NEED_ESCAPE.test(text)) return text;
  return text.replace(NEEDS_ESCAPE, (character, at: number) => {
    const code = character.charCodeAt(0);
    if (code === 0 || code > 0x7f) {
      const name = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
      throw new HqlError(`The text ${showValue(text)} holds ${name}, which Hive corrupts. Remove it, or use binary.`);
    }
    return character === "\\" && at < text.length - 1 ? "\\\\" : `\\${code.toString(8).padStart(3, "0")}`;
  });
}

export function printText(text: string): string {
  return `'${escapeText(text)}'`;
}

/** A type as HQL writes it. */
export function printType(type: HiveType, dialect: Dialect): string {
  const text = typeText(type, quote);
  if (dialect.zonedTimestamp || !text.includes("timestamp with local time zone")) return text;
  throw unsupported("TIMESTAMP WITH LOCAL TIME ZONE", dialect, "Use t.timestamp.");
}

/** Some value of the type. */
function specimen(type: HiveType, dialect: Dialect): string {
  switch (type.kind) {
    case "array":
      return `array(${specimen(type.element, dialect)})`;
    case "map":
      return `map(${specimen(type.key, dialect)}, ${specimen(type.value, dialect)})`;
    case "struct":
      return `named_struct(${type.fields.map((each) => `${printText(each.name)}, ${specimen(each.type, dialect)}`).join(", ")})`;
    case "uniontype":
      return `create_union(0, ${type.members.map((member) => specimen(member, dialect)).join(", ")})`;
    default:
      return dialect.name === "hive4" ? scalarSpecimen(type, dialect) : printNull(type, dialect);
  }
}

const SAMPLES: Readonly<Partial<Record<HiveType["kind"], Scalar>>> = {
  string: "",
  boolean: false,
  binary: new Uint8Array(1),
  date: "1970-01-01",
  timestamp: "1970-01-01 00:00:00",
  timestamptz: "1970-01-01 00:00:00",
};

/** Inside a collection, Hive 4's optimizer forgets the type of a NULL, and the size of any constant. */
function scalarSpecimen(type: HiveType, dialect: Dialect): string {
  if (type.kind === "decimal" || "length" in type) return `CAST(rand() AS ${typeText(type)})`;
  return printScalar(SAMPLES[type.kind] ?? 0, type, dialect);
}

export function printNull(type: HiveType, dialect: Dialect): string {
  if (type.kind === "void") return "NULL";
  if (isComplex(type) && dialect.engine === "hive") {
    // Hive 4 can cast NULL to a nested type, but its optimizer then fails, and it folds the if to a NULL of no type.
    const value = specimen(type, dialect);
    if (!isOldHive(dialect)) return `array(${value})[1]`;
    // Hive 3 crashes on a subquery's column that it has folded to a NULL map or struct.
    return `if(${type.kind !== "array" && dialect.name === "hive3" ? "rand() < 0" : "false"}, ${value}, NULL)`;
  }
  return `CAST(NULL AS ${printType(type, dialect)})`;
}

/** An array or a map with nothing in it. Hive's own `array()` and `map()` are always of strings. */
export function printEmpty(type: HiveType, dialect: Dialect): string {
  if (dialect.engine === "spark") return `CAST(${type.kind}() AS ${printType(type, dialect)})`;
  if (/^(array<|map<string,)string>$/.test(typeText(type))) return `${type.kind}()`;
  if (type.kind === "array") {
    const element = specimen(type.element, dialect);
    // The values of a NULL map are an empty array.
    return isOldHive(dialect)
      ? `map_values(if(false, map(0, ${element}), NULL))`
      : `array_slice(array(${element}), 0, 0)`;
  }
  throw unsupported(`An empty ${typeText(type)}`, dialect, "Use NULL, or a map of string to string.");
}

const INTEGER_SUFFIX = { tinyint: "Y", smallint: "S", int: "", bigint: "L" } as const;
const INTEGER_MIN = {
  tinyint: "-128",
  smallint: "-32768",
  int: "-2147483648",
  bigint: "-9223372036854775808",
} as const;

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A value as a literal of exactly this type. */
export function printScalar(value: Scalar, type: HiveType, dialect: Dialect): string {
  if (value === null) return printNull(type, dialect);
  switch (type.kind) {
    case "string":
      return printText(value as string);
    case "boolean":
      return value ? "true" : "false";
    case "tinyint":
    case "smallint":
    case "int":
    case "bigint": {
      // The minus is an operator, and the smallest value has no positive twin for it to apply to.
      const text = `${value}`;
      if (text !== INTEGER_MIN[type.kind]) return text + INTEGER_SUFFIX[type.kind];
      break;
    }
    case "double":
      if (Number.isFinite(value) && !Object.is(value, -0)) return `${value}D`;
      break;
    case "decimal": {
      const own = exactDecimal(value)?.type;
      if (own !== undefined && own.scale > 0 && own.scale < own.precision && sameType(own, type))
        return value as string;
      if (/^-?\d{1,9}$/.test(value as string)) return `CAST(${value} AS ${typeText(type)})`;
      break;
    }
    case "binary":
      return `unhex('${hex(value as Uint8Array)}')`;
    case "date":
      return `DATE '${value}'`;
    case "timestamp":
      return `TIMESTAMP '${value}'`;
    case "interval_year_month":
      return `INTERVAL '${value}' MONTH`;
    case "interval_day_time":
      return `INTERVAL '${value}' SECOND`;
    default:
  }
  return `CAST(${printText(Object.is(value, -0) ? "-0.0" : `${value}`)} AS ${printType(type, dialect)})`;
}

/** A value that is only compared, so that its exact number type does not matter: `100` and not `CAST('100' AS …)`. */
export function printComparedScalar(value: Scalar, type: HiveType, dialect: Dialect): string {
  if (type.kind === "decimal" && value !== null) {
    return /^-?\d{1,9}$|\./.test(value as string) ? (value as string) : `${value}BD`;
  }
  return printScalar(value, type, dialect);
}
