import { type HiveType, isNumeric } from "../schema/hive-type.js";

export const FORMATS = ["table", "csv", "jsonl"] as const;
export type Format = (typeof FORMATS)[number];

interface Column {
  readonly name: string;
  readonly type: { readonly kind: string };
}

type Row = Readonly<Record<string, unknown>>;

/** Turns each batch of one result into lines. The first call adds the header, so an empty result needs one too. */
export type RowPrinter = (rows: readonly Row[]) => string[];

function scalarText(value: unknown): string {
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  return Object.is(value, -0) ? "-0" : String(value);
}

function jsonObject(entries: Iterable<readonly [unknown, unknown]>): string {
  return `{${Array.from(entries, ([key, value]) => `${JSON.stringify(scalarText(key))}:${json(value)}`).join(",")}}`;
}

/** What a JSON number would round or cannot hold is written as a string. */
function json(value: unknown): string {
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return scalarText(value);
  if (typeof value !== "object" || value instanceof Uint8Array) return JSON.stringify(scalarText(value));
  if (Array.isArray(value)) return `[${value.map(json).join(",")}]`;
  return jsonObject(value instanceof Map ? value : Object.entries(value));
}

function text(value: unknown): string {
  return typeof value === "object" && !(value instanceof Uint8Array) ? json(value) : scalarText(value);
}

/** What a spreadsheet would run; a signed number is not that. */
const FORMULA = /^(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]/;

function csvField(value: unknown, guard: boolean): string {
  if (value === null) return "";
  const field = guard && typeof value === "string" && FORMULA.test(value) ? `'${value}` : text(value);
  return field === "" || /[",\r\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

function csvPrinter(columns: readonly Column[], guard: boolean): RowPrinter {
  const header = [columns.map(({ name }) => csvField(name, guard)).join(",")];
  return (rows) => [
    ...header.splice(0),
    ...rows.map((row) => columns.map(({ name }) => csvField(row[name], guard)).join(",")),
  ];
}

/** Control characters are shown as escapes, so that a value can neither break a line nor steer the terminal. */
export function printable(value: string): string {
  const unicode = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return value.replace(
    /\p{Cc}/gu,
    (control) => ({ "\n": "\\n", "\r": "\\r", "\t": "\\t" })[control] ?? unicode(control),
  );
}

const WIDEST_PADDING = 60;

/** The first batch sets the widths, so that a long result streams. A wider value pushes its line out; none is cut. */
function tablePrinter(columns: readonly Column[]): RowPrinter {
  const names = columns.map(({ name }) => printable(name));
  const toTheRight = columns.map(({ type }) => isNumeric(type as HiveType));
  let widths: number[] = [];
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, i) =>
        toTheRight[i] ? cell.padStart(widths[i] ?? 0) : cell.padEnd(i === cells.length - 1 ? 0 : (widths[i] ?? 0)),
      )
      .join("  ");
  return (rows) => {
    const cells = rows.map((row) =>
      columns.map(({ name }) => (row[name] === null ? "NULL" : printable(text(row[name])))),
    );
    if (widths.length > 0) return cells.map(line);
    widths = names.map((name, i) =>
      cells.reduce((width, row) => Math.max(width, Math.min(row[i]?.length ?? 0, WIDEST_PADDING)), name.length),
    );
    return [names, widths.map((width) => "-".repeat(width)), ...cells].map(line);
  };
}

export function rowPrinter(format: Format, columns: readonly Column[], guardFormulas: boolean): RowPrinter {
  if (format === "table") return tablePrinter(columns);
  if (format === "csv") return csvPrinter(columns, guardFormulas);
  return (rows) => rows.map((row) => jsonObject(columns.map(({ name }) => [name, row[name]])));
}
