import { column, type Expression, NONE } from "../plan/expression.js";
import { literal } from "../plan/literal.js";
import { traced } from "../plan/origin.js";
import {
  derived,
  type Output,
  output,
  type Query,
  type Select as SelectNode,
  select,
  setOperation,
} from "../plan/query.js";
import { freshName, hasTail, wrap } from "../plan/reshape.js";
import { ruleError } from "../plan/rules.js";
import { HqlError, showValue } from "../schema/error.js";
import { describeType } from "../schema/hive-type.js";
import { checkName, ownNames } from "../schema/names.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import type { Expr } from "./expr.js";
import { queryOf } from "./expr-builder.js";
import { GroupedBuilder } from "./grouping.js";
import type { Operand } from "./operand.js";
import type { Nullable } from "./outputs.js";
import type { Grouped } from "./query.js";
import { put, rowFrom } from "./rows.js";

type Facts = { readonly [name: string]: { readonly "~columns": unknown } };

type ColumnIn<F extends Facts, Name extends keyof F, Key> = Extract<
  F[Name]["~columns"][Key & keyof F[Name]["~columns"]],
  Operand
>;

/** The columns that every fact has, with one type in all of them. */
type SharedKey<F extends Facts> = {
  [Key in keyof F[keyof F]["~columns"]]: {
    [Name in keyof F]: [ColumnIn<F, keyof F, Key>["~type"]] extends [ColumnIn<F, Name, Key>["~type"]] ? never : Name;
  }[keyof F] extends never
    ? Key
    : never;
};

type KeyName<F extends Facts> = SharedKey<F>[keyof SharedKey<F>] & string;

type KeyRow<F extends Facts, Key extends string> = {
  readonly [Name in Key]: Expr<ColumnIn<F, keyof F, Name>["~type"], ColumnIn<F, keyof F, Name>["~null"] & null, "row">;
};

/** Facts on their way to being grouped together. */
export interface Combined<F extends Facts> {
  /**
   * Names the key columns, which every fact has under one type. `aggregate` then sees each fact under its name.
   * @example combine({ lines, payments }).groupBy("user_id")
   */
  groupBy<Key extends KeyName<F>>(
    ...keys: [Key, ...Key[]]
  ): Grouped<{ readonly [Name in keyof F]: Nullable<F[Name]["~columns"]> }, KeyRow<F, Key>, "large", never>;
}

interface Fact {
  readonly name: string;
  readonly rows: SelectNode;
}

function keyOf({ name, rows }: Fact, key: string, first: Fact): Output {
  const [found, model] = [rows, first.rows].map(({ columns }) => columns.find((each) => each.name === key));
  if (found === undefined || model === undefined)
    throw new HqlError(`combine groups by ${showValue(key)}, but ${name} does not select it.`);
  const [type, wanted] = [describeType(found.type), describeType(model.type)];
  if (type === wanted) return found;
  throw ruleError("type-mismatch", `The key ${key} is ${wanted} in ${first.name}, but ${type} in ${name}.`);
}

/** Its outputs can be renamed and padded in place, unless some clause depends on them. */
function openRows(query: Query): SelectNode {
  const plain = query.kind === "select" && !query.distinct && query.groupBy === undefined && !hasTail(query);
  return plain ? query : wrap(query);
}

function grouped(facts: readonly [Fact, ...Fact[]], keys: readonly string[]): GroupedBuilder {
  const taken = new Set(keys.map((key) => key.toLowerCase()));
  if (keys.length === 0 || taken.size < keys.length)
    throw new HqlError("combine needs one or more different keys to group by.");
  const slots = facts.flatMap((fact) =>
    fact.rows.columns.map((of) => ({ fact, of, name: freshName(`${fact.name}_${of.name}`, taken) })),
  );
  const branches = facts.map((fact) => {
    const padded = slots.map(({ fact: owner, of, name }) =>
      output(name, owner === fact ? of.expression : literal(null, of.type)),
    );
    return select({ ...fact.rows, columns: [...keys.map((key) => keyOf(fact, key, facts[0])), ...padded] });
  });
  const union = setOperation("UNION ALL", branches as [SelectNode, ...SelectNode[]]);
  const from = traced(derived(union, "facts"));
  const read = (at: number): Expression => column(from.range, union.columns[at] as ColumnDefinition);
  const scope: Record<string, object> = {};
  for (const fact of facts) {
    const at = (of: Output): number => keys.length + slots.findIndex((slot) => slot.fact === fact && slot.of === of);
    put(
      scope,
      fact.name,
      rowFrom(fact.rows.columns, (of) => read(at(of))),
    );
  }
  const input = { from, steps: NONE, predicate: undefined, scope };
  return new GroupedBuilder(
    input,
    keys.map((key, at) => output(key, read(at))),
    undefined,
    undefined,
  );
}

/**
 * Metrics from several facts with no fan-out: their rows are stacked with UNION ALL and aggregated once. A key that
 * any fact has gives a row. In the other facts' rows a fact's columns are NULL, which aggregates skip.
 *
 * @example
 * combine({ lines, payments })
 *   .groupBy("user_id")
 *   .aggregate(({ lines, payments }) => ({ orders: fn.count(lines.order_id).distinct(), paid: fn.sum(payments.amount) }));
 */
export function combine<F extends Facts>(facts: F): Combined<F> {
  const isRecord = typeof facts === "object" && facts !== null && !Array.isArray(facts);
  const names = isRecord ? ownNames(facts, "combine") : NONE;
  if (names.length < 2) throw new HqlError("combine takes two or more queries by name: combine({ lines, payments }).");
  const list = names.map((name) => ({ name: checkName(name, "alias"), rows: openRows(queryOf(facts[name])) }));
  return { groupBy: (...keys) => grouped(list as [Fact, ...Fact[]], keys.map(String)) as never };
}
