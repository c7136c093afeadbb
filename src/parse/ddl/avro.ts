import { decimal, type HiveType, MAX_DECIMAL_PRECISION, type PrimitiveKind } from "../../schema/hive-type.js";
import { type CommentedField, MAX_NESTING } from "../base-parser.js";
import { ParseError } from "../diagnostic.js";
import type { Span } from "../source.js";

const PRIMITIVES: ReadonlyMap<unknown, PrimitiveKind> = new Map([
  ...(["boolean", "int", "float", "double", "string"] as const).map((kind) => [kind, kind] as const),
  ...Object.entries({ long: "bigint", bytes: "binary", null: "void" } as const),
]);
/** A named record can be used many times over, so a short schema can spell a vast type. */
const MAX_TYPES = 100_000;

/** The columns that Hive's AvroSerDe derives from `avro.schema.literal`. */
export function avroColumns(literal: string, span: Span): readonly CommentedField[] {
  const refuse = (cause: string): never => {
    throw new ParseError(`The avro.schema.literal of this table ${cause}.`, span);
  };
  const named = new Map<string, unknown>();
  let types = 0;

  const convert = (schema: unknown, depth: number): HiveType => {
    if (depth > MAX_NESTING) refuse(`refers to itself or is nested more than ${MAX_NESTING} levels deep`);
    if (++types > MAX_TYPES) refuse(`spells more than ${MAX_TYPES} types`);
    const inner = (member: unknown): HiveType => convert(member, depth + 1);
    if (Array.isArray(schema)) {
      const members = schema.map(inner).filter((member) => member.kind !== "void");
      return members.length > 1 ? { kind: "uniontype", members } : (members[0] ?? { kind: "void" });
    }
    if (typeof schema === "string") {
      const kind = PRIMITIVES.get(schema);
      if (kind !== undefined) return { kind };
      return inner(named.get(shortName(schema)) ?? refuse(`uses the unknown type ${schema}`));
    }
    if (typeof schema !== "object" || schema === null) return refuse("has a field or element with no type");
    const {
      type,
      name,
      fields,
      items,
      values,
      logicalType,
      precision,
      scale = 0,
      maxLength,
    } = schema as Record<string, unknown>;
    if (typeof name === "string") named.set(shortName(name), schema);
    if (logicalType === "decimal" && type === "bytes") {
      const fits = Number.isInteger(precision) && Number.isInteger(scale) && Number(precision) <= MAX_DECIMAL_PRECISION;
      return fits ? decimal(Number(precision), Number(scale)) : refuse("has a decimal that Hive cannot hold");
    }
    if (logicalType === "date" && type === "int") return { kind: "date" };
    if (logicalType === "timestamp-millis" && type === "long") return { kind: "timestamp" };
    if (logicalType === "char" || logicalType === "varchar") return { kind: logicalType, length: Number(maxLength) };
    if (type === "enum") return { kind: "string" };
    if (type === "fixed") return { kind: "binary" };
    if (type === "array") return { kind: "array", element: inner(items) };
    if (type === "map") return { kind: "map", key: { kind: "string" }, value: inner(values) };
    if (type !== "record") return inner(type);
    if (!Array.isArray(fields) || fields.length === 0) return refuse("has a record with no fields");
    const toField = (field: Record<string, unknown> | null): CommentedField => ({
      name: typeof field?.name === "string" ? field.name.toLowerCase() : refuse("has a field with no name"),
      type: inner(field?.type),
      ...(typeof field?.doc === "string" && { comment: field.doc }),
    });
    return { kind: "struct", fields: fields.map(toField) };
  };

  let schema: unknown;
  try {
    schema = JSON.parse(literal);
  } catch (error) {
    refuse(`is not JSON: ${(error as Error).message}`);
  }
  const record = convert(schema, 0);
  return record.kind === "struct" ? record.fields : refuse("is not a record");
}

function shortName(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}
