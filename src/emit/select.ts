import { MAP_JOIN, NO_MAP_JOIN, NOT_STRICT, NOT_STRICT_REQUIRED } from "../dialect/needs.js";
import type { Relation } from "../plan/bounds.js";
import { isKeyed } from "../plan/checks.js";
import { isConstant } from "../plan/constants.js";
import { type Expression, has, type Range, Trait } from "../plan/expression.js";
import { both } from "../plan/operators.js";
import { isExpansion, isJoin, type JoinKind, type LateralView, type Select, type Source } from "../plan/query.js";
import { followsInnerSort } from "../plan/reshape.js";
import { isInteger } from "../schema/hive-type.js";
import type { Context, Visible } from "./context.js";
import { printCondition, printExpression, printList, printOrderings } from "./expression.js";
import { noteJoin } from "./join-guards.js";
import { addsRows, lower } from "./lower.js";
import { quote } from "./names.js";
import { keepInnerSort, printFilteredSource, printRelation, sourceFilter } from "./source.js";

const JOINS: Readonly<Record<JoinKind, string>> = {
  inner: "JOIN ",
  left: "LEFT JOIN ",
  right: "RIGHT JOIN ",
  full: "FULL JOIN ",
  semi: "LEFT SEMI JOIN ",
  anti: "LEFT ANTI JOIN ",
  cross: "CROSS JOIN ",
};

/** Brings a range into scope, under another name if its own is taken by a query further out. */
export function reveal(range: Range, tracked: boolean, context: Context, relation?: Relation): Visible {
  let alias = quote(range.alias);
  for (let each = context.visible, n = 2; each !== undefined; ) {
    if (each.alias.length !== alias.length || each.alias.toLowerCase() !== alias.toLowerCase()) each = each.next;
    else [alias, each] = [quote(`${range.alias}_${n++}`), context.visible];
  }
  context.visible = {
    range,
    relation,
    alias,
    prefix: `${alias}.`,
    read: tracked ? new Set() : undefined,
    next: context.visible,
  };
  return context.visible;
}

function visibleAs(range: Range, context: Context): Visible {
  let each = context.visible as Visible;
  while (each.range !== range) each = each.next as Visible;
  return each;
}

export function hasHint({ steps }: Select): boolean {
  return steps.some((step) => isJoin(step) && (step.strategy !== "auto" || step.tactic?.kind === "stream"));
}

/** Nothing, if the source has since moved into a derived table or its alias needs backticks. */
function streamHint(range: Range, context: Context): string {
  let each = context.visible;
  while (each !== undefined && each.range !== range) each = each.next;
  return each === undefined || each.alias.startsWith("`") ? "" : `STREAMTABLE(${each.alias}) `;
}

function printHint({ from, steps }: Select, context: Context): string {
  const onHive = context.dialect.engine === "hive";
  let small = "";
  let shuffled = "";
  let stream = "";
  for (const step of steps) {
    if (onHive && isJoin(step) && step.tactic?.kind === "stream") stream = streamHint(step.tactic.range, context);
    if (!isJoin(step) || step.strategy === "auto") continue;
    const held = step.strategy === "shuffle" || step.source.size === "small" ? step.source : (from as Source);
    const { alias } = visibleAs(held.range, context);
    if (step.strategy === "shuffle") shuffled += shuffled === "" ? alias : `, ${alias}`;
    // Hive's hints take no backticks.
    else if (!onHive || !alias.startsWith("`")) small += small === "" ? alias : `, ${alias}`;
    if (onHive && step.strategy === "map") for (const setting of MAP_JOIN) context.set(setting);
  }
  if (onHive && shuffled !== "") context.set(NO_MAP_JOIN);
  const other = onHive || shuffled === "" ? stream : `SHUFFLE_MERGE(${shuffled}) `;
  return small === "" && other === ""
    ? ""
    : ` /*+ ${small && `MAPJOIN(${small})${other && onHive ? "," : ""} `}${other}*/`;
}

function printGroupKey(key: Expression, context: Context): string {
  const text = printExpression(key, context);
  // A bare whole number would be read as a column's position.
  return isConstant(key) && isInteger(key.type) ? `CAST(${text} AS ${key.type.kind})` : text;
}

/** The SELECT list and, apart, every clause after FROM and its joins. */
export function printClauses(
  query: Select,
  where: Expression | undefined,
  context: Context,
): [list: string, rest: string] {
  const { line } = context;
  const { columns, groupBy, groupingSets, having, orderBy, distributeBy, sortBy, limit } = query;
  const separator = columns.length === 1 ? " " : `${line}  `;
  // Of a subquery under EXISTS only the rows are left.
  let list = columns.length === 0 ? " true AS present" : "";
  let before = separator;
  for (const { name, expression } of columns) {
    list += `${before}${printExpression(expression, context)} AS ${quote(name)}`;
    if (before === separator) before = `,${separator}`;
  }
  let rest = where === undefined ? "" : `${line}WHERE ${printCondition(where, context)}`;
  if (groupBy !== undefined && groupBy.length > 0) {
    const keys = groupBy.map((key) => printGroupKey(key, context));
    rest += `${line}GROUP BY ${keys.reduce((text, key) => `${text}, ${key}`)}`;
    if (groupingSets !== undefined) {
      rest += `${line}GROUPING SETS (${groupingSets.map((set) => `(${set.map((i) => keys[i]).join(", ")})`).join(", ")})`;
    }
  }
  if (having !== undefined) rest += `${line}HAVING ${printCondition(having, context)}`;
  if (orderBy.length > 0) rest += `${line}ORDER BY ${printOrderings(orderBy, context)}`;
  if (distributeBy.length > 0) rest += `${line}DISTRIBUTE BY ${printList(distributeBy, context)}`;
  if (sortBy.length > 0) rest += `${line}SORT BY ${printOrderings(sortBy, context)}`;
  if (limit !== undefined) rest += `${line}LIMIT ${limit}`;
  if (limit !== undefined && followsInnerSort(query)) keepInnerSort(context);
  if (orderBy.length > 0 && limit === undefined && context.dialect.engine === "hive") context.set(NOT_STRICT);
  return [list, rest];
}

function printLateral({ range, call, columns, outer }: LateralView, context: Context): string {
  const names = columns.map(({ name }) => quote(name)).join(", ");
  context.skipsCostOptimizer = true;
  return `LATERAL VIEW ${outer ? "OUTER " : ""}${printExpression(call, context)} ${visibleAs(range, context).alias} AS ${names}`;
}

function printExpansion({ from, steps }: Select, context: Context): string {
  const { call, columns } = steps[0] as LateralView;
  const { line, visible: outer } = context;
  const relation = from && `${line}FROM ${printRelation(from, reveal(from.range, false, context).alias, context)}`;
  const text = `SELECT ${printExpression(call, context)} AS (${columns.map(({ name }) => quote(name)).join(", ")})`;
  context.visible = outer;
  return text + (relation ?? "");
}

export function printSelect(given: Select, context: Context): string {
  if (isExpansion(given)) return printExpansion(given, context);
  const query = lower(given, context.dialect);
  const { from, steps } = query;
  const { line, visible: outer, dialect } = context;
  // A joined table is filtered in a subquery of its own, which prunes under every join and keeps an outer join outer.
  const filter = from && sourceFilter(from, context);
  const joined = steps.length > 0 && steps[0]?.kind !== "lateral";
  const ownSubquery = filter !== undefined && joined && (from?.relation.kind === "scan" || steps.some(addsRows));
  const first = from && reveal(from.range, ownSubquery, context, from.relation);
  const filters = steps.map((step) => {
    const own = isJoin(step) ? sourceFilter(step.source, context) : undefined;
    if (isJoin(step)) reveal(step.source.range, own !== undefined, context, step.source.relation);
    else if (step.kind === "lateral") reveal(step.range, false, context, step);
    return own;
  });

  // Sources are printed last, when it is known which of their columns are read.
  const [list, rest] = printClauses(query, ownSubquery ? query.where : both(filter, query.where), context);
  const conditions = steps.map((step) => {
    if (step.kind === "lateral") return printLateral(step, context);
    return isJoin(step) && step.on !== undefined ? ` ON ${printCondition(step.on, context)}` : "";
  });
  let text = `SELECT${has(query, Trait.join) ? printHint(query, context) : ""}${query.distinct ? " DISTINCT" : ""}${list}`;
  if (from !== undefined && first !== undefined) {
    text += `${line}FROM ${ownSubquery ? printFilteredSource(from, filter, first, context) : printRelation(from, first.alias, context)}`;
  }
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i];
    text += line;
    if (step !== undefined && isJoin(step)) {
      const as = visibleAs(step.source.range, context);
      const own = filters[i];
      noteJoin(step, query, context);
      text +=
        JOINS[step.kind] +
        (own ? printFilteredSource(step.source, own, as, context) : printRelation(step.source, as.alias, context));
      if (dialect.engine === "hive" && !isKeyed(step))
        context.set(dialect.name === "hive2" ? NOT_STRICT_REQUIRED : NOT_STRICT);
    }
    text += conditions[i];
  }
  context.visible = outer;
  return text + rest;
}
