import type { CalendarFormat } from "./calendar.js";

export type IntegerKind = "tinyint" | "smallint" | "int" | "bigint";

/** `void` is the type of a bare NULL; `timestamptz` is TIMESTAMP WITH LOCAL TIME ZONE. */
export type PrimitiveKind =
  | IntegerKind
  | "float"
  | "double"
  | "boolean"
  | "string"
  | "binary"
  | "date"
  | "timestamp"
  | "timestamptz"
  | "interval_year_month"
  | "interval_day_time"
  | "void";

export interface PrimitiveType {
  readonly kind: PrimitiveKind;
  /** Set on a string, int or bigint that holds a calendar day or hour. */
  readonly calendar?: CalendarFormat;
}

export interface DecimalType {
  readonly kind: "decimal";
  readonly precision: number;
  readonly scale: number;
}

export interface StructField {
  readonly name: string;
  readonly type: HiveType;
}

/** A Hive type as plain data. */
export type HiveType =
  | PrimitiveType
  | DecimalType
  | { readonly kind: "char" | "varchar"; readonly length: number }
  | { readonly kind: "array"; readonly element: HiveType }
  | { readonly kind: "map"; readonly key: HiveType; readonly value: HiveType }
  | { readonly kind: "struct"; readonly fields: readonly StructField[] }
  | { readonly kind: "uniontype"; readonly members: readonly HiveType[] };

export const TINYINT: PrimitiveType = { kind: "tinyint" };
export const SMALLINT: PrimitiveType = { kind: "smallint" };
export const INT: PrimitiveType = { kind: "int" };
export const BIGINT: PrimitiveType = { kind: "bigint" };
export const FLOAT: PrimitiveType = { kind: "float" };
export const DOUBLE: PrimitiveType = { kind: "double" };
export const BOOLEAN: PrimitiveType = { kind: "boolean" };
export const STRING: PrimitiveType = { kind: "string" };
export const BINARY: PrimitiveType = { kind: "binary" };
export const DATE: PrimitiveType = { kind: "date" };
export const TIMESTAMP: PrimitiveType = { kind: "timestamp" };
export const VOID: PrimitiveType = { kind: "void" };

export const MAX_DECIMAL_PRECISION = 38;

export function decimal(precision: number, scale: number): DecimalType {
  return { kind: "decimal", precision, scale };
}

export function isInteger(type: HiveType): boolean {
  const { kind } = type;
  return kind === "int" || kind === "bigint" || kind === "smallint" || kind === "tinyint";
}

export function isFloating(type: HiveType): boolean {
  return type.kind === "double" || type.kind === "float";
}

export function isNumeric(type: HiveType): boolean {
  return isInteger(type) || isFloating(type) || type.kind === "decimal";
}

export function isText(type: HiveType): boolean {
  return type.kind === "string" || type.kind === "varchar" || type.kind === "char";
}

export function isComplex(type: HiveType): boolean {
  const { kind } = type;
  return kind === "array" || kind === "map" || kind === "struct" || kind === "uniontype";
}

/** The day or hour format of a type, if it has one. */
export function calendarOf(type: HiveType): CalendarFormat | undefined {
  return (type as PrimitiveType).calendar;
}

/** The type as Hive's DESCRIBE prints it. `fieldName` quotes struct fields where the text is HQL. */
export function typeText(type: HiveType, fieldName: (name: string) => string = (name) => name): string {
  switch (type.kind) {
    case "decimal":
      return `decimal(${type.precision},${type.scale})`;
    case "char":
    case "varchar":
      return `${type.kind}(${type.length})`;
    case "array":
      return `array<${typeText(type.element, fieldName)}>`;
    case "map":
      return `map<${typeText(type.key, fieldName)},${typeText(type.value, fieldName)}>`;
    case "struct":
      return `struct<${type.fields.map((f) => `${fieldName(f.name)}:${typeText(f.type, fieldName)}`).join(",")}>`;
    case "uniontype":
      return `uniontype<${type.members.map((member) => typeText(member, fieldName)).join(",")}>`;
    case "timestamptz":
      return "timestamp with local time zone";
    default:
      return type.kind;
  }
}

/** The type as an error message names it, day format included. */
export function describeType(type: HiveType): string {
  const calendar = calendarOf(type);
  return calendar === undefined ? typeText(type) : `${type.kind} (${calendar})`;
}

/** Whether the engine sees one type in both; day formats are not the engine's concern. */
export function sameType(a: HiveType, b: HiveType): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind) return false;
  if (a.kind === "decimal") return a.precision === (b as DecimalType).precision && a.scale === (b as DecimalType).scale;
  return typeText(a).toLowerCase() === typeText(b).toLowerCase();
}
