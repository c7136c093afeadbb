// The row objects that callbacks get, and the reading of the objects they give back.

import type { Relation } from "../plan/bounds.js";
import { column, type Expression, type Range } from "../plan/expression.js";
import { columnsOf, type Output, output } from "../plan/query.js";
import { ruleError, type Waiver, waiver } from "../plan/rules.js";
import { HqlError, showValue } from "../schema/error.js";
import { checkName, ownNames, repeatedName } from "../schema/names.js";
import { type ColumnDefinition, everyColumn, qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { ExprBuilder, expr, nodeOf } from "./expr-builder.js";
import { WHOLE_ROW } from "./source.js";

/** A source as one point in a query sees it. */
export interface RowState {
  readonly range: Range;
  readonly relation: Relation;
  /** On the optional side of an outer join. */
  readonly outer: boolean;
  /** Columns that `whereNotNull` has filtered. */
  readonly notNull: readonly string[];
}

export type RowObject = Record<string, ExprBuilder>;

const ALL_COLUMNS: unique symbol = Symbol("all columns");

interface Marks {
  [WHOLE_ROW]?: RowState;
  [ALL_COLUMNS]?: Waiver;
}

function columnNode({ range, outer, notNull }: RowState, of: ColumnDefinition): Expression {
  return column(range, of, (outer || of.nullable) && (notNull.length === 0 || !notNull.includes(of.name)));
}

/** Sets a key as an own property, which plain assignment does not do for `__proto__`. */
export function put<Value>(object: Record<string, Value>, name: string, value: Value): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}

/** An object with an expression for each column. */
export function rowFrom<C extends ColumnDefinition>(columns: readonly C[], node: (of: C) => Expression): RowObject {
  const row: RowObject = {};
  for (const each of columns) put(row, each.name, new ExprBuilder(node(each)));
  return row;
}

// A table's columns are getters on one prototype, so a query pays only for the columns it touches.
const prototypes = new WeakMap<TableDefinition, object>();

function prototypeFor(table: TableDefinition): object {
  let prototype = prototypes.get(table);
  if (prototype === undefined) {
    prototype = Object.create(null) as object;
    for (const each of everyColumn(table)) {
      Object.defineProperty(prototype, each.name, {
        get(this: Required<Marks>): ExprBuilder {
          return expr(columnNode(this[WHOLE_ROW], each));
        },
      });
    }
    prototypes.set(table, prototype);
  }
  return prototype;
}

export function rowObject(state: RowState): object {
  const { relation } = state;
  if (relation.kind !== "scan") return rowFrom(relation.columns, (each) => columnNode(state, each));
  const row: Marks = Object.create(prototypeFor(relation.table));
  row[WHOLE_ROW] = state;
  return row;
}

const LOWER_CASE_NAME = /^[a-z0-9_]+$/;

export function checkOutputNames(columns: readonly ColumnDefinition[]): void {
  const repeated = repeatedName(columns.map((each) => checkName(each.name, "column")));
  if (repeated !== undefined) throw new HqlError(`The output has ${repeated} twice. Hive ignores case: rename one.`);
}

/** `{ __proto__: o.id }` inherits from an expression without being one, and gets a message of its own. */
function isExpression(value: object): boolean {
  return value instanceof ExprBuilder && Object.hasOwn(value, "used");
}

/** The named expressions that a `select`, `groupBy` or `aggregate` callback gave, with any `allColumns` waiver. */
export function outputsOf(result: unknown): { readonly columns: Output[]; readonly waiver: Waiver | undefined } {
  if (typeof result !== "object" || result === null || Array.isArray(result) || isExpression(result)) {
    throw new HqlError(`Give an object of named columns, as in ({ o }) => ({ id: o.id }), not ${showValue(result)}.`);
  }
  const whole = (result as Marks)[WHOLE_ROW]?.relation;
  if (whole?.kind === "scan")
    throw ruleError("no-select-star", `The whole row of ${qualifiedName(whole.table)} is selected.`);
  const columns: Output[] = [];
  let plain = true;
  for (const name of ownNames(result, "A selection")) {
    const value = (result as Record<string, unknown>)[name];
    if (value === undefined) throw new HqlError(`The output ${name} is undefined. Check the spelling of its column.`);
    const node = nodeOf(value);
    columns.push(output(name, node));
    // A column's own name is known to be sound, so only its case can clash.
    plain &&= node.kind === "column" && node.name === name ? name === name.toLowerCase() : LOWER_CASE_NAME.test(name);
  }
  if (!plain) checkOutputNames(columns);
  return { columns, waiver: (result as Marks)[ALL_COLUMNS] };
}

/**
 * Some columns of a row under their own names.
 *
 * @example
 * from(orders.as("o")).select(({ o }) => ({ ...pick(o, "order_id", "status"), total: o.amount }));
 */
export function pick<Row, Name extends keyof Row & string>(row: Row, ...names: Name[]): { [Key in Name]: Row[Key] } {
  const picked: Record<string, unknown> = {};
  for (const name of names) put(picked, name, row[name]);
  return picked as never;
}

/**
 * Every column of a table's row, written out by name. Review lists the reason.
 *
 * @example
 * from(orders.as("o")).select(({ o }) => allColumns(o, "an archive keeps everything"));
 */
export function allColumns<Row>(row: Row, reason: string): { [Name in keyof Row & (string | number)]: Row[Name] } {
  const state = (row as Marks)[WHOLE_ROW];
  const columns =
    state === undefined ? { ...row } : rowFrom(columnsOf(state.relation), (each) => columnNode(state, each));
  return Object.assign(columns as object, { [ALL_COLUMNS]: waiver("no-select-star", reason) }) as never;
}
