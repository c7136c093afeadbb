import { scalarOf, valueMismatch } from "../plan/literal.js";
import { HqlError, showValue } from "../schema/error.js";
import { type HiveType, typeText } from "../schema/hive-type.js";
import { everyColumn, qualifiedName, type TableDefinition } from "../schema/table-definition.js";

// The file that engines/java/RowFile.java reads: the row type as text, the number of rows, then each row as a struct.
// A value starts with a 32-bit head, which is -1 for NULL. Otherwise it is a scalar's length in bytes, the size of an
// array, map or struct, or a union's tag, and the bytes or members follow. Scalars other than BINARY are UTF-8 text.

const NULL = -1;
const LONE_SURROGATE = /\p{Cs}/u;

/** Says why a table could not give back a value that its type allows, if it could not. */
export type Limit = (value: unknown, type: HiveType, column: string) => string | undefined;

interface Field {
  readonly name: string;
  readonly type: HiveType;
  readonly nullable?: boolean;
}

class RowWriter {
  #bytes = Buffer.allocUnsafe(1 << 16);
  #length = 0;
  /** The way to the value being written, for errors. */
  readonly #path: (string | number)[] = [];

  constructor(
    readonly table: TableDefinition,
    readonly limit: Limit,
  ) {}

  write(rows: readonly unknown[]): Uint8Array {
    const columns = everyColumn(this.table);
    this.#scalar(`struct<${columns.map((column, i) => `c${i}:${typeText(column.type)}`).join(",")}>`);
    this.#head(rows.length);
    for (const [index, row] of rows.entries()) {
      this.#path[0] = index;
      this.#record(row, columns);
    }
    return this.#bytes.subarray(0, this.#length);
  }

  #record(record: unknown, fields: readonly Field[]): void {
    if (typeof record !== "object" || record === null || Symbol.iterator in record) {
      throw this.#error(`must be an object, but is ${showValue(record)}.`);
    }
    this.#head(fields.length);
    let given = 0;
    for (const { name, type, nullable } of fields) {
      const own = Object.hasOwn(record, name);
      if (own) given++;
      const value = own ? (record as Record<string, unknown>)[name] : undefined;
      this.#member(name, value ?? null, type, nullable);
    }
    if (Object.keys(record).length === given) return;
    const names = fields.map((field) => field.name);
    const unknown = Object.keys(record).find((key) => !names.includes(key));
    throw this.#error(`has ${showValue(unknown)}, which is not one of ${names.join(", ")}.`);
  }

  #member(step: string | number, value: unknown, type: HiveType, nullable = true): void {
    this.#path.push(step);
    if (value !== null) this.#value(value, type);
    else if (nullable) this.#head(NULL);
    else throw this.#error("cannot be NULL. Give it a value.");
    this.#path.pop();
  }

  #value(value: unknown, type: HiveType): void {
    const problem = this.limit(value, type, this.#path[1] as string);
    if (problem !== undefined) throw this.#error(problem);
    if (type.kind === "struct") {
      this.#record(value, type.fields);
    } else if (type.kind === "array" && Array.isArray(value)) {
      this.#head(value.length);
      for (const [index, element] of value.entries()) this.#member(index, element, type.element);
    } else if (type.kind === "map" && value instanceof Map) {
      this.#head(value.size);
      for (const [key, member] of value) {
        this.#member("key", key, type.key, false);
        this.#member("value", member, type.value);
      }
    } else if (type.kind === "uniontype") {
      const { tag = NULL, value: member } = (value ?? {}) as { tag?: number; value?: unknown };
      const memberType = Number.isInteger(tag) ? type.members[tag] : undefined;
      if (memberType === undefined) throw valueMismatch(value, type, this.#place());
      this.#head(tag);
      this.#member("value", member, memberType);
    } else {
      const scalar = scalarOf(value, type);
      if (scalar === undefined) throw valueMismatch(value, type, this.#place());
      if (typeof scalar === "string" && LONE_SURROGATE.test(scalar)) {
        throw this.#error("holds half of a surrogate pair, which UTF-8 cannot store.");
      }
      this.#scalar(scalar instanceof Uint8Array ? scalar : Object.is(scalar, -0) ? "-0.0" : String(scalar));
    }
  }

  #scalar(value: string | Uint8Array): void {
    const size = Buffer.byteLength(value);
    this.#head(size, size);
    if (typeof value === "string") this.#bytes.write(value, this.#length);
    else this.#bytes.set(value, this.#length);
    this.#length += size;
  }

  #head(head: number, roomAfter = 0): void {
    const needed = this.#length + 4 + roomAfter;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], needed * 2);
    this.#length = this.#bytes.writeInt32BE(head, this.#length);
  }

  #place(): string {
    const steps = this.#path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    return `Cannot load ${qualifiedName(this.table)}: rows${steps.join("")}`;
  }

  #error(problem: string): HqlError {
    return new HqlError(`${this.#place()} ${problem}`);
  }
}

/** Checks every value against the table, and encodes the rows for the server. */
export function encodeRows(table: TableDefinition, rows: readonly unknown[], limit: Limit): Uint8Array {
  if (Array.isArray(rows)) return new RowWriter(table, limit).write(rows);
  throw new HqlError(`Cannot load ${qualifiedName(table)}: the rows must be an array, but are ${showValue(rows)}.`);
}
