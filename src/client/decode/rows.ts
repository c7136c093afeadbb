import { type HiveType, isComplex, isInteger, isText, typeText } from "../../schema/hive-type.js";
import { HiveError } from "../errors.js";
import type { WireColumn } from "../thrift/service.js";
import type { ServerColumn } from "./columns.js";
import { Misfit, readNested } from "./nested.js";
import { decimalText, timestampText } from "./text.js";
import { readColumn, type WireValue } from "./wire.js";

export type AnyRow = Record<string, unknown>;

/** A column as the query's types promise it. */
export interface DeclaredColumn {
  readonly name: string;
  readonly type: HiveType;
  readonly nullable: boolean;
  /** A decimal straight from a table. Engines differ on the digits of a computed one, which is no drift. */
  readonly stored?: boolean;
  /** Set when the statement was rewritten to fetch this nested column another way. */
  readonly read?: ((text: string) => unknown) | undefined;
}

type Convert = (value: WireValue) => unknown;

interface ColumnReader {
  readonly name: string;
  readonly nullable: boolean;
  readonly convert: Convert | undefined;
}

const INTEGER_ORDER = ["tinyint", "smallint", "int", "bigint"];

function drift(place: string, problem: string): HiveError {
  const advice = "Run `typed-hql generate` again, or correct the table's definition.";
  return new HiveError("drift", `Schema drift: ${place} ${problem}. ${advice}`);
}

function serverTypeText(type: ServerColumn["type"]): string {
  return isComplex(type as HiveType) ? type.kind : typeText(type as HiveType);
}

/** Whether every value of the server's type is also a value of the declared one. */
function holds({ type: declared, stored, read }: DeclaredColumn, found: HiveType): boolean {
  if (stored && declared.kind === "decimal" && found.kind === "decimal") {
    return found.scale <= declared.scale && found.precision - found.scale <= declared.precision - declared.scale;
  }
  if (found.kind === declared.kind || found.kind === "void" || read !== undefined) return true;
  if (isText(declared)) return isText(found);
  if (declared.kind === "double") return found.kind === "float";
  return isInteger(found) && INTEGER_ORDER.indexOf(found.kind) < INTEGER_ORDER.indexOf(declared.kind);
}

function scalarConversion(type: ServerColumn["type"]): Convert | undefined {
  if (type.kind === "decimal") return (value) => decimalText(value as string, type.scale) ?? value;
  if (type.kind === "timestamp" || type.kind === "timestamptz") return (value) => timestampText(value as string);
  return undefined;
}

function declaredReader(column: DeclaredColumn, found: ServerColumn["type"]): ColumnReader {
  const { name, type, nullable, read = (text) => readNested(text, type) } = column;
  if (!holds(column, found as HiveType)) {
    throw drift(`the column ${name}`, `is ${typeText(type)} in the schema, but ${serverTypeText(found)} on the server`);
  }
  if (isComplex(type)) return { name, nullable, convert: (value) => read(value as string) };
  const widened = type.kind === "bigint" && found.kind !== "bigint";
  return { name, nullable, convert: widened ? (value) => BigInt(value as number) : scalarConversion(type) };
}

function readValues(column: WireColumn, { name, nullable, convert }: ColumnReader): unknown[] {
  const values: unknown[] = readColumn(column);
  try {
    if (convert !== undefined) {
      for (let i = 0; i < values.length; i++) if (values[i] !== null) values[i] = convert(values[i] as WireValue);
    }
  } catch (error) {
    throw error instanceof Misfit ? drift(`the column ${name}${error.path}`, error.message) : error;
  }
  if (!nullable && values.includes(null))
    throw drift(`the column ${name}`, "is NOT NULL in the schema, but the server sent NULL");
  return values;
}

/** Checks the server's columns against the declared ones, if any, and returns what turns a batch into rows. */
export function rowDecoder(
  found: readonly ServerColumn[],
  declared?: readonly DeclaredColumn[],
): (batch: readonly WireColumn[]) => AnyRow[] {
  if (declared !== undefined && declared.length !== found.length) {
    throw drift("the result", `has ${declared.length} columns in the schema, but ${found.length} on the server`);
  }
  const readers = found.map(({ name, type }, index): ColumnReader => {
    const column = declared?.[index];
    return column === undefined
      ? { name, nullable: true, convert: scalarConversion(type) }
      : declaredReader(column, type);
  });
  // Copies of one object share its shape, and own even a key named __proto__.
  const blank: AnyRow = Object.fromEntries(readers.map(({ name }) => [name, null]));
  return (batch) => {
    let rows: AnyRow[] = [];
    readers.forEach((reader, index) => {
      const values = readValues(batch[index] ?? {}, reader);
      if (index === 0) rows = values.map(() => ({ ...blank }));
      if (values.length !== rows.length)
        throw new HiveError("connection", "The server sent columns of unequal length.");
      const { name } = reader;
      for (let i = 0; i < rows.length; i++) (rows[i] as AnyRow)[name] = values[i];
    });
    return rows;
  };
}
