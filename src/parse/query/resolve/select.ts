import { type Expression, has, Trait, traitsOf } from "../../../plan/expression.js";
import { TRUE } from "../../../plan/literal.js";
import { conjuncts, field } from "../../../plan/operators.js";
import {
  cubeSets,
  derived,
  type Output,
  output,
  rollupSets,
  type Select,
  type Source,
  type Step,
  select,
} from "../../../plan/query.js";
import { freshName } from "../../../plan/reshape.js";
import { sameExpression } from "../../../plan/traverse.js";
import type { GroupingSyntax, ItemSyntax, SelectSyntax, Syntax, TailSyntax } from "../syntax.js";
import { isTableFunction } from "./calls.js";
import { resolveCondition, resolveExpression } from "./expressions.js";
import { allOf, withKeys } from "./joins.js";
import { withPartitions } from "./partitions.js";
import { isEmptyTail, ordinal, withTail } from "./projection.js";
import { ResolveError } from "./reading.js";
import { plainName, type Relation, type Scope } from "./scope.js";
import { otherHints, resolveFrom, resolveLateral } from "./sources.js";

type Named = readonly [name: string | undefined, value: Expression];

function everyValue(relation: Relation): Named[] {
  return relation.columns.map((each) => [each.name, relation.read(each)]);
}

function starValues(star: Syntax & { kind: "star" }, scope: Scope): Named[] {
  const { of } = star;
  const named =
    of && "text" in of ? scope.relations.filter((each) => [each.name, each.written].includes(plainName(of.text))) : [];
  if (of !== undefined && named.length === 0) {
    const value = resolveExpression(of, scope);
    if (value.type.kind === "struct") return value.type.fields.map(({ name }) => [name, field(value, name)]);
    throw new ResolveError("Only a table or a struct can stand before .*", star);
  }
  const relations = of === undefined ? scope.relations : named;
  if (relations.length === 0) throw new ResolveError("SELECT * needs a FROM clause.", star);
  const table = relations.find(({ owner }) => "partitions" in owner);
  if (table !== undefined) {
    const message = `This reads all ${table.columns.length} columns of ${table.name}, and whichever are added later. Name the ones you need.`;
    scope.reading.report("no-select-star", "error", message, star);
  }
  const all = relations.flatMap(everyValue);
  return of === undefined ? [...scope.merged, ...all.filter(([name]) => !scope.merged.has(name ?? ""))] : all;
}

function impliedName(syntax: Syntax): string | undefined {
  if (syntax.kind === "cast") return impliedName(syntax.value);
  return syntax.kind === "name" || syntax.kind === "member" ? syntax.text : undefined;
}

function resolveItems(items: readonly ItemSyntax[], scope: Scope, generated: Map<ItemSyntax, Relation>): Output[] {
  const named = items.flatMap((item): Named[] => {
    const relation = generated.get(item);
    if (relation !== undefined) return everyValue(relation);
    if (item.value.kind === "star") return starValues(item.value, scope);
    const value = resolveExpression(item.value, scope);
    const name = item.aliases[0]?.text ?? impliedName(item.value);
    if (name !== undefined && !scope.aliases.has(plainName(name))) scope.aliases.set(plainName(name), value);
    scope.reading.spans.set(value, item);
    return [[name, value]];
  });
  const taken = new Set<string>();
  return named.map(([name, value], i) => {
    const column = output(freshName(name === undefined ? `_c${i}` : plainName(name), taken), value);
    return scope.hasGroupingSets && has(value, Trait.row) ? { ...column, nullable: true } : column;
  });
}

function groupKey(key: Syntax, items: readonly ItemSyntax[], scope: Scope): Expression {
  const name =
    key.kind === "name" && scope.find(plainName(key.text), key) === undefined ? plainName(key.text) : undefined;
  const item = ordinal(key, items) ?? items.find(({ aliases }) => aliases[0] && plainName(aliases[0].text) === name);
  return resolveExpression(item?.value ?? key, scope);
}

function resolveGrouping(
  syntax: GroupingSyntax,
  items: readonly ItemSyntax[],
  scope: Scope,
): Pick<Select, "groupBy" | "groupingSets"> {
  const groupBy: Expression[] = [];
  const position = (key: Syntax): number => {
    const value = groupKey(key, items, scope);
    const known = groupBy.findIndex((each) => sameExpression(each, value));
    return known < 0 ? groupBy.push(value) - 1 : known;
  };
  const all = syntax.keys.map(position);
  const { sets } = syntax;
  if (sets === undefined) return { groupBy, groupingSets: undefined };
  if (typeof sets !== "string") return { groupBy, groupingSets: sets.map((set) => set.map(position)) };
  const places = sets === "rollup" ? rollupSets(all.length) : cubeSets(all.length);
  return { groupBy, groupingSets: places.map((set) => set.map((place) => all[place] as number)) };
}

/** A function that gives rows, in a select list, is a lateral view after every join. */
function generators(syntax: SelectSyntax, scope: Scope, steps: Step[]): Map<ItemSyntax, Relation> {
  const generated = new Map<ItemSyntax, Relation>();
  for (const item of syntax.items) {
    if (item.aliases.length < 2 && !isTableFunction(item.value, scope.reading)) continue;
    const view = {
      ...item,
      kind: "lateral",
      outer: false,
      call: item.value,
      alias: undefined,
      columns: item.aliases,
    } as const;
    steps.push(resolveLateral(view, scope));
    const relation = scope.relations.pop() as Relation;
    scope.hiddenRelations.push(relation);
    generated.set(item, relation);
  }
  return generated;
}

export interface SelectPlace {
  /** The source that the branches of a multi-insert share, which is already in scope. */
  readonly shared?: Source;
  /** Under EXISTS the select list is not read. */
  readonly exists?: boolean;
}

export function resolveSelect(syntax: SelectSyntax, tail: TailSyntax, scope: Scope, place: SelectPlace = {}): Select {
  const { reading } = scope;
  for (const [name, window] of syntax.windows) scope.windows.set(name.text.toLowerCase(), window);
  const input =
    syntax.from === undefined ? { from: place.shared, steps: [] } : resolveFrom(syntax.from, scope, syntax.hint);
  const steps: Step[] = [...input.steps, ...syntax.laterals.map((each) => resolveLateral(each, scope))];
  const where = syntax.where && resolveCondition(syntax.where, scope);
  const generated = generators(syntax, scope, steps);
  const grouping = syntax.grouping && resolveGrouping(syntax.grouping, syntax.items, scope);
  scope.groupKeys = grouping?.groupBy ?? [];
  scope.hasGroupingSets = grouping?.groupingSets !== undefined;
  const isStar = place.exists && syntax.items.every(({ value }) => value.kind === "star");
  const columns = isStar ? [output("present", TRUE)] : resolveItems(syntax.items, scope, generated);
  const having = syntax.having && resolveCondition(syntax.having, scope);
  const qualify = syntax.qualify && resolveCondition(syntax.qualify, scope);
  const aggregates = having !== undefined || (traitsOf(columns.map((each) => each.expression)) & Trait.aggregate) !== 0;
  const groupBy = grouping?.groupBy ?? (aggregates ? [] : undefined);
  const oneRow = steps.length > 0 ? derived(select({ columns: [output("present", TRUE)] }), "one_row") : undefined;
  const from = input.from ?? oneRow;
  const written = from && { from, steps, terms: conjuncts(where) };
  const keyed = written && (place.shared ? written : withPartitions(reading, withKeys(reading, written)));
  const hints = otherHints(syntax.hint);
  if (hints !== undefined) reading.note(`The hint ${hints} is left out.`, syntax);
  const query = reading.at(
    select({
      from: keyed?.from,
      steps: keyed?.steps,
      where: keyed ? allOf(keyed.terms) : where,
      columns,
      groupBy,
      groupingSets: grouping?.groupingSets,
      having,
      distinct: syntax.distinct,
    }),
    syntax,
  );
  return qualify === undefined && isEmptyTail(tail) ? query : withTail(query, tail, scope, qualify);
}
