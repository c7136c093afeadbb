// The joins that stand in for one subquery.

import type { Dialect } from "../../dialect/dialects.js";
import { call, subquery } from "../../plan/calls.js";
import { column, type Expression, has, isOperation, NONE, type Subquery, Trait } from "../../plan/expression.js";
import { FALSE, literal, TRUE } from "../../plan/literal.js";
import { and, caseWhen, compare, nullTest, operation, or } from "../../plan/operators.js";
import { Projection } from "../../plan/projection.js";
import {
  derived,
  type Join,
  type Output,
  type Query,
  type Select,
  type Source,
  type Step,
  select,
} from "../../plan/query.js";
import { hasTail, rangesOf, wrap } from "../../plan/reshape.js";
import { mapList, withArgs } from "../../plan/traverse.js";
import { BOOLEAN, VOID } from "../../schema/hive-type.js";
import type { ColumnDefinition } from "../../schema/table-definition.js";
import { aggregate, allOf, count, int, NO_ROWS, onlyIf, orElse } from "../nodes.js";
import { freeColumns, freshAlias, hasWindow, type Input, isCorrelated, mapFreeColumns, neverNull } from "../scope.js";
import { overGroups } from "../stages.js";
import { asCompared, correlationOf, equality, type Keyed, keyed, type Outer, onlyFilters } from "./correlation.js";

/** Hive and Spark both give NULL, or stop the query. */
const ASSERT = { name: "assert_true", kind: "scalar", volatile: true } as const;

/** Gives one row for each outer row, or none if its HAVING fails. */
function isOneRow(query: Query): query is Select {
  if (query.kind !== "select" || query.groupingSets !== undefined || hasWindow(query) || query.limit === 0)
    return false;
  return query.groupBy === undefined ? query.from === undefined : query.groupBy.length === 0;
}

/** EXISTS asks nothing of the columns, of their order, or of any limit but 0. */
function rowsOnly(query: Query): Query {
  if (query.kind !== "select" || query.limit === 0 || query.groupBy?.length === 0 || !isCorrelated(query)) return query;
  return select({
    ...query,
    columns: NONE,
    distinct: false,
    orderBy: NONE,
    sortBy: NONE,
    distributeBy: NONE,
    limit: undefined,
  });
}

/** What an aggregate gives for no rows, where a join that found no group gives NULL. */
function orEmpty(node: Expression, joined: Expression): Expression {
  if (node.type.kind === "array") return orElse(joined, operation("array", NONE, node.type, false));
  const counts = node.kind === "call" && /^(count|regr_count|approx_count_distinct)/.test(node.callee.name);
  return counts ? orElse(joined, NO_ROWS) : joined;
}

/** Adds to a FROM clause, step by step, the joins that its subqueries need. */
export class SubqueryJoins {
  from: Source | undefined;
  readonly steps: Step[] = [];
  /** The rows on which subqueries are asked: the user's own steps so far, and filters that are sure to apply. */
  outer: Outer;
  /** What each subquery became, from the last step on: an outer join would pad the joins made before it. */
  readonly replaced: Map<Expression, Expression> = new Map();

  constructor(
    private readonly whole: Input,
    private readonly dialect: Dialect,
    private readonly keeps: (node: Subquery) => boolean,
  ) {
    this.from = whole.from;
    this.outer = { from: whole.from, steps: NONE, where: undefined };
  }

  /** Turns a term of WHERE into a semi or anti join, and says whether it could. */
  filter(term: Expression): boolean {
    const negated = isOperation(term, "not");
    const node = negated ? (term.args[0] as Expression) : term;
    if (node.kind !== "subquery" || node.form === "scalar" || isOneRow(node.query)) return false;
    const [value] = node.args;
    const query = value === undefined ? rowsOnly(node.query) : node.query;
    if (value === undefined ? !isCorrelated(query) : freeColumns(value).length === 0) return false;
    if (query.kind !== "select" && isCorrelated(query)) return false;
    if (value !== undefined && (has(value, Trait.subquery) || (negated && this.meetsNull(value, query)))) return false;
    const kind = negated ? "anti" : "semi";
    if (query.kind === "select" && this.filterByResidual(kind, query, value)) return true;
    const { query: rows, keys } = keyed(query, this.outer);
    const source = derived(rows, this.alias("matching"));
    const terms = keyTerms({ query: rows, keys }, source);
    if (value !== undefined)
      terms.unshift(compare("=", value, column(source.range, rows.columns[0] as ColumnDefinition)));
    this.join(kind, source, terms);
    return true;
  }

  /** The expression with its subqueries read from joins. `nullIsFalse` says that nobody can tell the two apart. */
  lower(node: Expression, nullIsFalse: boolean = false): Expression {
    if (!has(node, Trait.subquery)) return node;
    const passesOn = nullIsFalse && (isOperation(node, "and") || isOperation(node, "or"));
    const rebuilt = withArgs(
      node,
      mapList(node.args, (arg) => this.lower(arg, passesOn)),
    );
    if (rebuilt.kind !== "subquery" || this.keeps(rebuilt)) return rebuilt;
    // A group key and the output that repeats it must stay one expression.
    let known = this.replaced.get(node);
    if (known === undefined) {
      known = this.replace(rebuilt, nullIsFalse);
      if (!nullIsFalse) this.replaced.set(node, known);
    }
    return known;
  }

  private replace({ form, query, args: [value] }: Subquery, nullIsFalse: boolean): Expression {
    if (isOneRow(query)) {
      const { result, present } = this.oneRow(query);
      const answer =
        form === "scalar"
          ? onlyIf(present, result)
          : form === "exists"
            ? TRUE
            : compare("=", value as Expression, result);
      return this.lower(form === "scalar" || present === undefined ? answer : and([orElse(present, FALSE), answer]));
    }
    if (
      form !== "scalar" &&
      query.kind === "setOperation" &&
      query.operator.startsWith("UNION") &&
      isCorrelated(query)
    ) {
      return or(query.branches.map((branch) => this.replace(subquery(form, branch, value), nullIsFalse)));
    }
    if (form === "exists") {
      const [rows] = this.summary(keyed(rowsOnly(query), this.outer), () => [count()] as const);
      return compare(">", orElse(rows, NO_ROWS), NO_ROWS);
    }
    return value === undefined ? this.onlyValue(query) : this.membership(value, query, nullIsFalse);
  }

  private oneRow(query: Select): { readonly result: Expression; readonly present: Expression | undefined } {
    const { expression } = query.columns[0] as Output;
    if (query.groupBy === undefined) return { result: expression, present: query.where };
    const stage = new Projection(this.alias("total"));
    const { from, steps, where, groupBy } = query;
    const mayMiss = isCorrelated(query);
    const take = (node: Expression): Expression =>
      mayMiss ? orEmpty(node, stage.add(node, undefined, true)) : stage.add(node);
    const redirect = overGroups(query, take, take);
    const answer = { result: redirect(expression), present: query.having && redirect(query.having) };
    if (stage.columns.length === 0) return answer;
    const rows = keyed(select({ from, steps, where, groupBy, columns: stage.columns }), this.outer);
    const source = stage.source(rows.query);
    this.join("left", source, keyTerms(rows, source));
    return answer;
  }

  /** As in standard SQL, a second row is an error. */
  private onlyValue(query: Query): Expression {
    const [value, rows] = this.summary(
      keyed(query, this.outer),
      (first) => [aggregate("max", first), count()] as const,
    );
    if (query.kind === "select" && query.limit !== undefined && query.limit <= 1) return value;
    const check = call(ASSERT, [compare("<=", orElse(rows, NO_ROWS), int(1))], VOID, true);
    return onlyIf(nullTest("isNull", check), value);
  }

  /** True on a match; else NULL if a NULL on either side might have been one; else false. */
  private membership(value: Expression, query: Query, nullIsFalse: boolean): Expression {
    const rows = keyed(query, this.outer);
    let found: Expression;
    if (freeColumns(value).length === 0) {
      const [matches] = this.summary(rows, (first) => [count(onlyIf(compare("=", first, value), TRUE))] as const);
      found = compare(">", orElse(matches, NO_ROWS), NO_ROWS);
    } else {
      const [match] = this.summary(rows, (first) => [asCompared(first, value)] as const, value);
      found = nullTest("isNotNull", match);
    }
    if (nullIsFalse || !this.meetsNull(value, query)) return found;
    const [all, known] = this.summary(rows, (first) => [count(), count(first)] as const);
    const unsure = and([compare(">", all, NO_ROWS), or([nullTest("isNull", value), compare(">", all, known)])]);
    return caseWhen(
      [
        [found, TRUE],
        [unsure, literal(null, BOOLEAN)],
      ],
      FALSE,
    );
  }

  /** Left-joins one row of these outputs for each key. With `member`, the first output is one more key, equal to it. */
  private summary<List extends readonly Expression[]>(
    { query, keys }: Keyed,
    outputs: (first: Expression) => List,
    member?: Expression,
  ): { readonly [I in keyof List]: Expression } {
    const plain = query.kind === "select" && onlyFilters(query) && !query.distinct && !hasTail(query);
    const rows =
      plain && query.columns.every(({ expression }) => expression.kind === "column") ? query : wrap(query, "found");
    const stage = new Projection(this.alias("lookup"));
    const given = rows.columns.map((each) => each.expression);
    const groupBy = given.slice(given.length - keys.length);
    const terms = keys.map((key, i) => equality({ ...key, right: stage.add(groupBy[i] as Expression) }));
    const results = outputs(given[0] as Expression).map((each) =>
      stage.add(each, undefined, each.nullable || keys.length > 0 || member !== undefined),
    );
    if (member !== undefined) terms.push(compare("=", member, results[0] as Expression));
    const grouped = stage.columns.map((each) => each.expression).filter((each) => !has(each, Trait.aggregate));
    this.join("left", stage.source(select({ ...rows, columns: stage.columns, groupBy: grouped })), terms);
    return results as { readonly [I in keyof List]: Expression };
  }

  /** A semi or anti join can test what is no key in its ON, which saves a second pass over the outer rows. */
  private filterByResidual(kind: "semi" | "anti", query: Select, value: Expression | undefined): boolean {
    if (!onlyFilters(query) || (kind === "semi" && this.dialect.name === "hive2")) return false;
    const { rows, keys, residual } = correlationOf(query);
    if (residual.length === 0 || residual.some((term) => has(term, Trait.subquery)) || isCorrelated(rows)) return false;
    const terms = keys.map(equality);
    if (value !== undefined) terms.push(compare("=", value, (rows.columns[0] as Output).expression));
    const own = rangesOf(rows);
    if (keys.length === 0 || rangesOf(this.whole).some((range) => own.includes(range))) return false;
    const stage = new Projection(this.alias("matching"));
    const on = [...terms, ...residual].map((term) =>
      mapFreeColumns(term, (each) => (own.includes(each.range) ? stage.add(each) : each)),
    );
    const { from, steps, where } = rows;
    this.join(kind, stage.source(select({ from, steps, where, columns: stage.columns })), on);
    return true;
  }

  private meetsNull(value: Expression, query: Query): boolean {
    const sure = query.kind === "select" && neverNull((query.columns[0] as Output).expression, query);
    return !(sure && neverNull(value, this.whole));
  }

  private alias(wanted: string): string {
    return freshAlias(wanted, { from: this.from, steps: [...this.whole.steps, ...this.steps] });
  }

  /** With no terms, the source has exactly one row. */
  private join(kind: Join["kind"], source: Source, terms: readonly Expression[]): void {
    if (this.from === undefined) this.from = source;
    else this.steps.push({ kind: terms.length === 0 ? "cross" : kind, source, on: allOf(terms), strategy: "auto" });
  }
}

function keyTerms({ query, keys }: Keyed, source: Source): Expression[] {
  const columns = query.columns.slice(query.columns.length - keys.length);
  return keys.map((key, i) => equality({ ...key, right: column(source.range, columns[i] as ColumnDefinition) }));
}
