import { decimal, type HiveType, MAX_DECIMAL_PRECISION, type PrimitiveKind } from "../schema/hive-type.js";
import { ParseError } from "./diagnostic.js";
import type { Span } from "./source.js";

const SAME_NAME = "boolean tinyint smallint int bigint float double string binary date timestamp void".split(" ");
const OTHER_NAMES: Readonly<Record<string, PrimitiveKind>> = {
  integer: "int",
  byte: "tinyint",
  short: "smallint",
  long: "bigint",
  real: "float",
  timestamp_ntz: "timestamp",
  timestamp_ltz: "timestamptz",
  timestamplocaltz: "timestamptz",
};
const PRIMITIVES: ReadonlyMap<string, HiveType> = new Map([
  ...SAME_NAME.map((kind): [string, HiveType] => [kind, { kind: kind as PrimitiveKind }]),
  ...Object.entries(OTHER_NAMES).map(([name, kind]): [string, HiveType] => [name, { kind }]),
]);
const FOREIGN: ReadonlyMap<string, string> = new Map(
  Object.entries({ datetime: "TIMESTAMP", text: "STRING", bool: "BOOLEAN", number: "DECIMAL", blob: "BINARY" }),
);

/** The scalar type that a name and its bracketed numbers spell, in Hive or in Spark. */
export function scalarType(written: string, sizes: readonly number[], span: Span): HiveType {
  const name = written.toLowerCase();
  const primitive = PRIMITIVES.get(name);
  if (primitive !== undefined) {
    if (sizes.length === 0) return primitive;
    throw new ParseError(`${name.toUpperCase()} takes no size in Hive. Remove the brackets.`, span);
  }
  const within = (value: number, min: number, max: number): boolean =>
    Number.isInteger(value) && value >= min && value <= max;
  if (name === "decimal" || name === "dec" || name === "numeric") {
    const [precision = 10, scale = 0] = sizes;
    if (sizes.length <= 2 && within(precision, 1, MAX_DECIMAL_PRECISION) && within(scale, 0, precision)) {
      return decimal(precision, scale);
    }
    throw new ParseError(`DECIMAL takes a precision from 1 to ${MAX_DECIMAL_PRECISION} and a scale no larger.`, span);
  }
  if (name === "char" || name === "varchar") {
    const [length = 0] = sizes;
    const max = name === "char" ? 255 : 65535;
    if (sizes.length === 1 && within(length, 1, max)) return { kind: name, length };
    throw new ParseError(
      `${name.toUpperCase()} needs a length from 1 to ${max}, as in ${name.toUpperCase()}(20).`,
      span,
    );
  }
  const instead = FOREIGN.get(name) ?? "a type such as STRING, BIGINT or DECIMAL(12,2)";
  throw new ParseError(`${written.slice(0, 60)} is not a Hive type. Use ${instead}.`, span);
}
