// UPDATE, DELETE and MERGE, for ACID and Iceberg tables.

import { checkAlias, checkInsert, checkRowLevel, isKeyed } from "../../plan/checks.js";
import type { MergeClause } from "../../plan/commands.js";
import { column, type Expression, has, NONE, Trait } from "../../plan/expression.js";
import { TRUE } from "../../plan/literal.js";
import { constant, widen } from "../../plan/operators.js";
import {
  columnsOf,
  derived,
  type Output,
  output,
  type Select,
  type Source as SourceNode,
  select,
} from "../../plan/query.js";
import { enforce, ruleError } from "../../plan/rules.js";
import { HqlError, showValue } from "../../schema/error.js";
import { ownNames } from "../../schema/names.js";
import {
  type ColumnDefinition,
  everyColumn,
  isIceberg,
  qualifiedName,
  type Size,
  type TableDefinition,
} from "../../schema/table-definition.js";
import type { InputOf } from "../../schema/type-tags.js";
import { runCallback } from "../callback.js";
import { ExprBuilder, predicateOf } from "../expr-builder.js";
import type { Shaped } from "../insert-types.js";
import type { Operand, RowPredicate } from "../operand.js";
import { outputsOf, put, rowObject } from "../rows.js";
import type { Bounded, Source, WholeRow } from "../source.js";
import { planSource } from "../source-builder.js";
import type { Statement } from "../statement.js";
import { checkOptions, statementOf } from "./options.js";

type Scope<Alias extends string, Row> = { readonly [Name in Alias]: Row };

type Changeable<Alias extends string, Row, Unbounded> = Bounded<
  Unbounded,
  Source<Alias, Row, Size, Unbounded, unknown>
>;

/** A plain value counts as the column that it suits. */
type Given<Values, Row> = {
  [Name in keyof Values]: Values[Name] extends Operand
    ? Values[Name]
    : Row[Name & keyof Row] extends Operand<infer T, infer N>
      ? Values[Name] extends InputOf<T> | (N & null)
        ? Row[Name & keyof Row]
        : Operand<"unfit">
      : never;
};

/** `Values`, if it gives each of the columns `Names` a value that fits, else what is wrong. */
type Assigned<Values, Row, Names> = Shaped<Given<Values, Row>, Pick<Row, Names & keyof Row>, unknown, never, Values>;

/** A predicate, or the words that say that none is meant. */
type Where<S> = ((sources: S) => RowPredicate) | "all rows";

export function rowOf({ range, relation }: SourceNode): object {
  return rowObject({ range, relation, outer: false, notNull: NONE });
}

function scopeOf(...sources: readonly SourceNode[]): object {
  const scope = {};
  for (const each of sources) put(scope, each.range.alias, rowOf(each));
  return scope;
}

function rowLevel(node: Expression): Expression {
  enforce(checkRowLevel(node, "A change to stored rows"));
  if (has(node, Trait.subquery))
    throw new HqlError("A change to stored rows takes no subquery. Join through mergeInto.");
  return node;
}

export function predicateOn(callback: unknown, scope: object): Expression {
  return rowLevel(runCallback(callback, scope, predicateOf));
}

function targetOf(value: unknown, command: string): [SourceNode, TableDefinition] {
  const source = planSource(value);
  if (source.relation.kind !== "scan") throw new HqlError(`${command} changes a table, but got a query.`);
  const { table } = source.relation;
  if (table.storage?.transactional || isIceberg(table)) return [source, table];
  throw new HqlError(
    `${command} needs an ACID or Iceberg table, and ${qualifiedName(table)} declares neither storage.transactional ` +
      'nor storage.handler "iceberg". Use upsert or insertOverwrite.',
  );
}

function whereOf(where: unknown, source: SourceNode, command: string): Expression | undefined {
  if (where === "all rows") return undefined;
  const predicate = typeof where === "function" ? predicateOn(where, scopeOf(source)) : TRUE;
  if (has(predicate, Trait.row) || (predicate.kind === "literal" && predicate.value === false)) return predicate;
  throw new HqlError(`${command} needs a predicate that reads a column. To take every row, say "all rows".`);
}

/** The values that a callback gives for these columns, or for those of them that it names, in their order. */
function valuesFor(callback: unknown, scope: object, table: TableDefinition, whole: boolean): Output[] {
  const all = everyColumn(table);
  const given = runCallback(callback, scope, (result) => {
    if (typeof result !== "object" || result === null || result instanceof ExprBuilder)
      return outputsOf(result).columns;
    const typed: Record<string, unknown> = { ...result };
    for (const name of ownNames(result, "The new values")) {
      const type = all.find((each) => each.name === name)?.type;
      if (type !== undefined && !(typed[name] instanceof ExprBuilder)) {
        put(typed, name, new ExprBuilder(constant(typed[name], type, `The value for ${name}`)));
      }
    }
    return outputsOf(typed).columns;
  });
  if (given.length === 0) throw new HqlError(`The change to ${qualifiedName(table)} sets no column.`);
  const valueFor = ({ name }: ColumnDefinition): Output | undefined =>
    given.find((each) => each.name.toLowerCase() === name.toLowerCase());
  const columns = whole ? all : all.filter(valueFor);
  const shape = { table: { ...table, columns, partitions: NONE }, partition: NONE, query: select({ columns: given }) };
  enforce(checkInsert({ kind: "insert", overwrite: false, waivers: NONE, ...shape }));
  const fixed = ({ name }: ColumnDefinition): boolean =>
    table.buckets?.by.includes(name) || table.partitions.some((key) => key.name === name);
  const moved = whole || isIceberg(table) ? undefined : columns.find(fixed);
  if (moved !== undefined) {
    throw new HqlError(`${showValue(moved.name)} decides which file holds a row, so it cannot be updated.`);
  }
  return columns.map((each) => output(each.name, widen(rowLevel((valueFor(each) as Output).expression), each.type)));
}

function matching(from: SourceNode, table: TableDefinition, where: Expression | undefined): Select {
  const first = table.columns[0] as ColumnDefinition;
  return select({ from, where, columns: [output(first.name, column(from.range, first))] });
}

/**
 * UPDATE, on an ACID or Iceberg table.
 *
 * @example
 * update(stock.as("s"), { set: ({ s }) => ({ units: s.units.sub(1) }), where: ({ s }) => s.sku_id.eq(7) });
 */
export function update<Alias extends string, Row extends WholeRow, Unbounded, Values>(
  table: Changeable<Alias, Row, Unbounded>,
  change: {
    readonly set: (sources: Scope<Alias, Row>) => Assigned<Values, Row, keyof Values>;
    readonly where: Where<Scope<Alias, Row>>;
  },
): Statement {
  checkOptions(change, ["set", "where"], "update");
  const [from, definition] = targetOf(table, "update");
  const columns = valuesFor(change.set, scopeOf(from), definition, false);
  const rows = select({ from, columns, where: whereOf(change.where, from, "update") });
  return statementOf({ kind: "update", table: definition, rows });
}

/**
 * DELETE, on an ACID or Iceberg table.
 *
 * @example
 * deleteFrom(stock.as("s"), ({ s }) => s.units.eq(0));
 */
export function deleteFrom<Alias extends string, Row extends WholeRow, Unbounded>(
  table: Changeable<Alias, Row, Unbounded>,
  where: Where<Scope<Alias, Row>>,
): Statement {
  const [from, definition] = targetOf(table, "deleteFrom");
  const rows = matching(from, definition, whereOf(where, from, "deleteFrom"));
  return statementOf({ kind: "delete", table: definition, rows });
}

interface MergeActions<Both, Changes, Updated, Inserted> {
  readonly on: (sources: Both) => RowPredicate;
  /** Deletes the matched rows that meet this. It comes before `update`. */
  readonly deleteWhen?: (sources: Both) => RowPredicate;
  /** New values for the other matched rows. */
  readonly update?: (sources: Both) => Updated;
  readonly updateWhen?: (sources: Both) => RowPredicate;
  /** A whole row for each change that matches none. */
  readonly insert?: (sources: Changes) => Inserted;
  readonly insertWhen?: (sources: Changes) => RowPredicate;
}

type AnyActions = MergeActions<never, never, unknown, unknown>;

function clausesOf(actions: AnyActions, table: TableDefinition, both: object, changes: object): MergeClause[] {
  const clauses: MergeClause[] = [];
  if ("deleteWhen" in actions) {
    clauses.push({ action: "delete", condition: predicateOn(actions.deleteWhen, both), values: NONE });
  }
  for (const action of ["update", "insert"] as const) {
    const when = `${action}When` as const;
    if (!(action in actions || when in actions)) continue;
    const scope = action === "update" ? both : changes;
    const condition = when in actions ? predicateOn(actions[when], scope) : undefined;
    clauses.push({ action, condition, values: valuesFor(actions[action], scope, table, action === "insert") });
  }
  if (clauses.length === 0) throw new HqlError("mergeInto needs update, insert or deleteWhen.");
  return clauses;
}

/**
 * MERGE, on an ACID or Iceberg table. Two changes that match one row fail the statement.
 *
 * @example
 * mergeInto(stock.as("s"), counts.as("c"), {
 *   on: ({ s, c }) => s.sku_id.eq(c.sku_id),
 *   deleteWhen: ({ c }) => c.units.eq(0),
 *   update: ({ c }) => ({ units: c.units }),
 *   insert: ({ c }) => ({ sku_id: c.sku_id, units: c.units }),
 * });
 */
export function mergeInto<A extends string, Row extends WholeRow, U, B extends string, Change, U2, Updated, Inserted>(
  table: Changeable<A, Row, U>,
  changes: Changeable<B, Change, U2>,
  actions: MergeActions<
    Scope<A, Row> & Scope<B, Change>,
    Scope<B, Change>,
    Assigned<Updated, Row, keyof Updated>,
    Assigned<Inserted, Row, Exclude<keyof Row, symbol>>
  >,
): Statement {
  checkOptions(actions, ["on", "deleteWhen", "update", "updateWhen", "insert", "insertWhen"], "mergeInto");
  const [target, definition] = targetOf(table, "mergeInto");
  const given = planSource(changes);
  enforce(checkAlias({ from: target, steps: NONE }, given.range));
  const { relation, range } = given;
  const outputs = columnsOf(relation).map((each) => output(each.name, column(range, each)));
  const query = relation.kind === "scan" ? select({ from: given, columns: outputs }) : relation;
  const source = derived(query, range.alias);
  const both = scopeOf(target, source);
  const on = predicateOn(actions.on, both);
  if (!isKeyed({ kind: "inner", source, on, strategy: "auto" })) {
    throw ruleError("no-cartesian", `The merge has no equality between ${range.alias} and ${target.range.alias}.`);
  }
  const clauses = clausesOf(actions, definition, both, scopeOf(source));
  const rows = matching(target, definition, undefined);
  return statementOf({ kind: "merge", table: definition, rows, query, range: source.range, on, clauses });
}
