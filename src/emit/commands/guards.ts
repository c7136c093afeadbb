// Hive changes some values without a word as it writes them. These checks fail the statement instead.

import { NO_COST_OPTIMIZER } from "../../dialect/needs.js";
import { call } from "../../plan/calls.js";
import { evaluate, isConstant } from "../../plan/constants.js";
import { type Expression, has, NONE, Trait } from "../../plan/expression.js";
import { asserted } from "../../plan/guards.js";
import { FALSE, literal } from "../../plan/literal.js";
import { and, caseWhen, cast, field, not, operation, textTest } from "../../plan/operators.js";
import { type Output, type Query, type Select, select, sourcesOf } from "../../plan/query.js";
import { wrap } from "../../plan/reshape.js";
import { HqlError, showValue } from "../../schema/error.js";
import { BOOLEAN, calendarOf, type HiveType, isComplex, isText, STRING, typeText } from "../../schema/hive-type.js";
import type { Storage } from "../../schema/table-definition.js";
import type { Context } from "../context.js";

/** Gives a condition that asserts something of a column, or nothing if the column is sure to pass. */
export type Check = (column: Output, query: Select) => Expression | undefined;

/** What a line of delimited text cannot carry. */
export interface TextFormat {
  /** The characters that end a row or a field. */
  readonly separators: string;
  /** Those that part the members of an array, a map or a struct. */
  readonly nested: string;
  readonly null: string;
}

/** Hive reads a delimiter as a byte's number if it can, and otherwise takes its first character. */
function characterOf(delimiter: string): string {
  return /^-?\d+$/.test(delimiter) ? String.fromCharCode(Number(delimiter) & 0xff) : delimiter.charAt(0);
}

/** `undefined` if the storage is not known to be delimited text. */
export function textFormatOf({ format, delimiters, serde, handler, provider }: Storage = {}): TextFormat | undefined {
  if (serde !== undefined || handler !== undefined || provider !== undefined) return undefined;
  const lines = format === "textfile" || (format === undefined && delimiters !== undefined);
  if (!lines && format !== "sequencefile") return undefined;
  const {
    fields = "\x01",
    items = "\x02",
    mapKeys = "\x03",
    escape: escaped,
    null: nullText = "\\N",
  } = delimiters ?? {};
  const breaks = lines ? "\n\r" : "";
  if (escaped !== undefined) return { separators: breaks, nested: "", null: nullText === "\\N" ? "" : nullText };
  const nested = `${characterOf(items)}${characterOf(mapKeys)}\x04\x05\x06\x07\x08`;
  return { separators: breaks + characterOf(fields), nested, null: nullText };
}

const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Text as a pattern that means the same to Java and to JavaScript. */
function exactly(text: string): string {
  return text.replace(
    /[^\w,\u0100-\uffff]/g,
    (each) => NAMED[each] ?? `\\x${each.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function builtIn(name: string, args: readonly Expression[], type: HiveType): Expression {
  return call({ name, kind: "scalar" }, args, type, true);
}

function holdsText(type: HiveType): boolean {
  return /\b(string|char|varchar)(?![\w:])/.test(typeText(type));
}

/** The texts of a list whose items are `item`, each joined into one. A field of a list of structs is a list. */
function textsInList(list: Expression, item: HiveType): Expression[] | undefined {
  if (isText(item)) return [builtIn("concat_ws", [literal("", STRING), list], STRING)];
  if (item.kind !== "struct") return holdsText(item) ? undefined : [];
  return all(item.fields.map(({ name, type }) => textsInList(field({ ...list, type: item }, name), type)));
}

function all(lists: readonly (Expression[] | undefined)[]): Expression[] | undefined {
  return lists.includes(undefined) ? undefined : (lists as Expression[][]).flat();
}

/** Every text inside a value; `undefined` if HQL has no way to reach some. */
function textsIn(value: Expression): Expression[] | undefined {
  const { type } = value;
  if (type.kind === "array") return textsInList(value, type.element);
  if (type.kind === "struct") return all(type.fields.map(({ name }) => textsIn(field(value, name))));
  if (type.kind === "map") {
    const part = (name: string, element: HiveType): Expression[] | undefined =>
      textsInList(builtIn(name, [value], { kind: "array", element }), element);
    return all([part("map_keys", type.key), part("map_values", type.value)]);
  }
  return isText(type) ? [value] : holdsText(type) ? undefined : [];
}

function textsOf({ name, expression }: Output, format: TextFormat, place: string): Expression[] {
  const { type } = expression;
  if (expression.kind === "literal" && expression.value === null) return [];
  if (isComplex(type)) {
    const texts = textsIn(expression);
    if (texts !== undefined) return texts;
    throw new HqlError(`The text in ${name} is nested too deep to check that ${place} can hold it. Use ORC.`);
  }
  if (isText(type) && calendarOf(type) === undefined) return [expression];
  return /[ :.\w-]/.test(format.separators) && type.kind !== "binary" ? [cast(expression, STRING)] : [];
}

/** Refuses text that would be split, or read back as NULL. Empty text for NULL is the user's own choice. */
export function fitsText(format: TextFormat, place: string, context: Context): Check {
  const { environment, dialect } = context;
  return (column) => {
    const separators = format.separators + (isComplex(column.type) ? format.nested : "");
    const parts = [separators && `[${exactly(separators)}]`, format.null && `^${exactly(format.null)}$`];
    const pattern = parts.filter(Boolean).join("|");
    const failure = `${column.name} holds a line break, a delimiter or the text for NULL, which ${place} cannot keep.`;
    const tests = (pattern === "" ? [] : textsOf(column, format, place)).flatMap((text) => {
      const known = isConstant(text) ? evaluate(text, environment.bindings) : undefined;
      if (typeof known === "string" && new RegExp(pattern).test(known)) {
        throw new HqlError(`${failure} The value: ${showValue(known)}.`);
      }
      const unfit = textTest("rlike", text, literal(pattern, STRING));
      return known === undefined ? not(builtIn("coalesce", [unfit, FALSE], BOOLEAN)) : [];
    });
    if (tests.length === 0) return undefined;
    const listsStructs = /(array<|,)struct</.test(typeText(column.type));
    if (listsStructs && dialect.engine === "hive") context.set(NO_COST_OPTIMIZER);
    return asserted(and(tests), failure);
  };
}

function isPartitionKey(node: Expression, query: Select): boolean {
  if (node.kind !== "column") return false;
  const relation = sourcesOf(query).find(({ range }) => range === node.range)?.relation;
  return relation?.kind === "scan" && relation.table.partitions.some(({ name }) => name === node.name);
}

/** Refuses a dynamic partition value that Hive would file under `__HIVE_DEFAULT_PARTITION__`. */
export function namesPartition(table: string, { environment }: Context): Check {
  return ({ name, expression }, query) => {
    if (!isText(expression.type) || isPartitionKey(expression, query)) return undefined;
    const failure = `The partition value for ${name} of ${table} is empty or NULL.`;
    const known = isConstant(expression) ? evaluate(expression, environment.bindings) : undefined;
    if (known === "") throw new HqlError(`${failure} Give it a value.`);
    if (known !== undefined || (isConstant(expression) && calendarOf(expression.type) !== undefined)) return undefined;
    // A day's column is compared as the text that it is.
    return asserted(operation("<>", [expression, literal("", STRING)], BOOLEAN), failure);
  };
}

/** The same rows, from a select whose columns are only read from an inner one. Sorting stays outermost. */
export function outside(query: Query): Select {
  if (query.kind !== "select") return wrap(query);
  const { orderBy, distributeBy, sortBy, limit, waivers } = query;
  const inner = limit === undefined ? select({ ...query, orderBy: NONE, distributeBy: NONE, sortBy: NONE }) : query;
  return select({ ...wrap(inner), orderBy, distributeBy, sortBy, limit, waivers });
}

/** The columns, each giving its value only once its check has passed. */
export function checkedColumns(query: Select, checkAt: (position: number) => Check | undefined): readonly Output[] {
  let columns = query.columns;
  query.columns.forEach((column, position) => {
    const condition = checkAt(position)?.(column, query);
    if (condition === undefined) return;
    // Hive's optimizer mistypes a CASE over nested values, so a scalar column carries their check.
    const scalar = isComplex(column.type) ? columns.findIndex(({ type }) => !isComplex(type)) : position;
    const at = scalar < 0 ? position : scalar;
    columns = columns.map((each, i) =>
      i === at ? { ...each, expression: caseWhen([[condition, each.expression]], undefined) } : each,
    );
  });
  return columns;
}

/** The query with checks on the rows that it gives. A multi-insert's branch must stay `inPlace`. */
export function checked(query: Query, checkAt: (position: number) => Check | undefined, inPlace: boolean): Query {
  const plain =
    query.kind === "select" &&
    (inPlace ||
      (!query.distinct &&
        query.limit === undefined &&
        !query.columns.some(({ expression }) => has(expression, Trait.window | Trait.volatile | Trait.subquery))));
  const base = plain ? query : outside(query);
  const columns = checkedColumns(base, checkAt);
  return columns === base.columns ? query : select({ ...base, columns });
}
