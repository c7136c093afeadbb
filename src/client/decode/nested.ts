import { type HiveType, type StructField, typeText } from "../../schema/hive-type.js";
import { decimalText, timestampText } from "./text.js";

/** The text does not fit the declared type. `path` leads from the column to the place. */
export class Misfit extends Error {
  path = "";
}

/** Starts the field names of a struct that exists only for the fetch, which an error's path leaves out. */
export const PART = "p__";

const BARE = /[^,:\]}]*/y;
const INTEGER = /^-?\d+$/;
const FLOATING = /^(NaN|-?Infinity|-?\d+(\.\d+)?(E[+-]?\d+)?)$/i;
const DATE = /^[+-]?\d{4,}-\d\d-\d\d$/;
const TIMESTAMP = /^[+-]?\d{4,}-\d\d-\d\d \d\d:\d\d:\d\d/;
const INTEGER_BITS = { tinyint: 8, smallint: 16, int: 32 } as const;

/** The value of a token that is written without quotes, or `undefined` if it is not one of this type. */
function bareValue(token: string, type: HiveType): unknown {
  switch (type.kind) {
    case "boolean":
      return token === "true" || token === "false" ? token === "true" : undefined;
    case "tinyint":
    case "smallint":
    case "int": {
      const limit = 2 ** (INTEGER_BITS[type.kind] - 1);
      const value = Number(token);
      return INTEGER.test(token) && value >= -limit && value < limit ? value : undefined;
    }
    case "bigint":
      return INTEGER.test(token) ? BigInt(token) : undefined;
    case "float":
    case "double":
      return FLOATING.test(token) ? Number(token) : undefined;
    case "decimal":
      return decimalText(token, type.scale);
    case "interval_year_month":
    case "interval_day_time":
      return token;
    default:
      return undefined;
  }
}

function quotedValue(text: string, type: HiveType, isKey: boolean): unknown {
  switch (type.kind) {
    case "string":
    case "varchar":
    case "char":
    case "interval_year_month":
    case "interval_day_time":
      return text;
    case "date":
      return DATE.test(text) ? text : undefined;
    case "timestamp":
    case "timestamptz":
      return TIMESTAMP.test(text) ? timestampText(text) : undefined;
    case "binary":
      return new Uint8Array(Buffer.from(text, "base64"));
    default:
      // Spark quotes every key, and the numbers that JSON lacks.
      return isKey || /^(NaN|-?Infinity)$/.test(text) ? bareValue(text, type) : undefined;
  }
}

/** Reads Hive's near-JSON and Spark's JSON, led by the type, so that no number passes through a double. */
class NestedReader {
  #at = 0;

  constructor(readonly text: string) {}

  whole(type: HiveType): unknown {
    const value = this.#value(type);
    if (this.#at < this.text.length) throw this.#misfit(type, 0);
    return value;
  }

  #value(type: HiveType, isKey = false): unknown {
    const start = this.#at;
    if (this.#take("null")) return null;
    switch (type.kind) {
      case "array": {
        const array: unknown[] = [];
        this.#members(type, "[", "]", () => array.push(this.#inside("[]", type.element)));
        return array;
      }
      case "map": {
        const map = new Map<unknown, unknown>();
        this.#members(type, "{", "}", () => map.set(this.#key(type, type.key), this.#inside("[]", type.value)));
        return map;
      }
      case "struct":
        return this.#struct(type, type.fields);
      case "uniontype": {
        let union: unknown = null;
        this.#members(type, "{", "}", () => {
          const tag = this.#key(type, { kind: "int" }) as number;
          const member = type.members[tag];
          if (member === undefined) throw this.#misfit(type, start);
          union = { tag, value: this.#inside(".value", member) };
        });
        return union;
      }
      default: {
        const value =
          this.text[start] === '"' ? quotedValue(this.#quoted(type), type, isKey) : bareValue(this.#bare(), type);
        if (value === undefined) throw this.#misfit(type, start);
        return value;
      }
    }
  }

  #struct(type: HiveType, fields: readonly StructField[]): unknown {
    const entries: [string, unknown][] = [];
    this.#members(type, "{", "}", () => {
      const field = fields[entries.length];
      const name = String(this.#key(type, { kind: "string" }));
      if (field === undefined) throw new Misfit(`has no field ${name} in the schema, but has one on the server`);
      if (name !== field.name && name.toLowerCase() !== field.name.toLowerCase()) {
        throw new Misfit(`has the field ${field.name} in the schema where the server has ${name}`);
      }
      entries.push([field.name, this.#inside(field.name.startsWith(PART) ? "" : `.${field.name}`, field.type)]);
    });
    const missing = fields[entries.length];
    if (missing !== undefined) throw new Misfit(`has the field ${missing.name} in the schema, but not on the server`);
    return Object.fromEntries(entries);
  }

  #members(type: HiveType, open: string, close: string, member: () => void): void {
    const start = this.#at;
    if (!this.#take(open)) throw this.#misfit(type, start);
    if (this.#take(close)) return;
    do member();
    while (this.#take(","));
    if (!this.#take(close)) throw this.#misfit(type, start);
  }

  #key(owner: HiveType, type: HiveType): unknown {
    const start = this.#at;
    const key = this.#inside(" (a key)", type, true);
    if (!this.#take(":")) throw this.#misfit(owner, start);
    return key;
  }

  #inside(step: string, type: HiveType, isKey = false): unknown {
    try {
      return this.#value(type, isKey);
    } catch (error) {
      if (error instanceof Misfit) error.path = step + error.path;
      throw error;
    }
  }

  #take(token: string): boolean {
    const found = this.text.startsWith(token, this.#at);
    if (found) this.#at += token.length;
    return found;
  }

  #bare(): string {
    BARE.lastIndex = this.#at;
    BARE.test(this.text);
    const token = this.text.slice(this.#at, BARE.lastIndex);
    this.#at = BARE.lastIndex;
    return token;
  }

  #quoted(type: HiveType): string {
    const { text } = this;
    const start = this.#at;
    let escaped = false;
    for (let at = start + 1; at < text.length; at++) {
      if (text[at] === "\\") {
        escaped = true;
        at++;
      } else if (text[at] === '"') {
        this.#at = at + 1;
        if (!escaped) return text.slice(start + 1, at);
        try {
          return JSON.parse(text.slice(start, at + 1)) as string;
        } catch {
          break;
        }
      }
    }
    throw this.#misfit(type, start);
  }

  /** Names the kind of value and not the value, which may be personal data. */
  #misfit(type: HiveType, at: number): Misfit {
    const first = this.text[at] ?? "";
    const kinds: Record<string, string> = {
      '"': "text",
      "[": "an array",
      "{": "a map or struct",
      t: "a boolean",
      f: "a boolean",
    };
    const found = kinds[first] ?? (/[\d-]/.test(first) ? "a number" : "a value");
    return new Misfit(`is ${typeText(type)} in the schema, but the server sent ${found} that does not fit it`);
  }
}

export function readNested(text: string, type: HiveType): unknown {
  return new NestedReader(text).whole(type);
}
