import { HqlError } from "../schema/error.js";
import { describeType } from "../schema/hive-type.js";
import { type ColumnDefinition, everyColumn, type Size, type TableDefinition } from "../schema/table-definition.js";
import type { Path } from "./commands.js";
import {
  type Call,
  deeper,
  type Expression,
  LEVEL_TRAITS,
  NONE,
  type Ordering,
  type Range,
  Trait,
  traitsOf,
} from "./expression.js";
import { ruleError, type Waiver } from "./rules.js";
import { commonType } from "./type-rules.js";

/** What one partition key may be: one of `values`, or if there is no list, from `from` to `to`, both included. */
export interface PartitionBound {
  readonly key: ColumnDefinition;
  readonly values: readonly Expression[] | undefined;
  readonly from: Expression | undefined;
  readonly to: Expression | undefined;
}

/** Partitions that meet every bound of any one alternative, or those from one day or hour to another. */
export type PartitionFilter =
  | { readonly kind: "anyOf"; readonly alternatives: readonly (readonly PartitionBound[])[] }
  | { readonly kind: "span"; readonly first: Expression; readonly last: Expression };

export interface Scan {
  readonly kind: "scan";
  readonly table: TableDefinition;
  /** All must hold. Their values are constants, so they prune. */
  readonly partitions: readonly PartitionFilter[];
  /** One bucket, counting from 1, out of `of`, by the hash of a column. */
  readonly sample: { readonly bucket: number; readonly of: number; readonly on: readonly string[] } | undefined;
}

export interface Source {
  readonly range: Range;
  readonly relation: Scan | Query;
  /** A predicate on this source's own columns, applied before any join. */
  readonly filter: Expression | undefined;
  readonly size: Size;
  readonly waivers: readonly Waiver[];
}

export type JoinKind = "inner" | "left" | "right" | "full" | "semi" | "anti" | "cross";

export interface Join {
  readonly kind: JoinKind;
  readonly source: Source;
  /** Absent on a cross join. */
  readonly on: Expression | undefined;
  /** `map` and `shuffle` are the user's choice. Under `auto` a small source is map-joined where the kind allows. */
  readonly strategy: "auto" | "map" | "shuffle";
  readonly tactic?: JoinTactic | undefined;
}

/** A way to run a join that the user chose for the data at hand. It never changes the rows. */
export type JoinTactic =
  /** These literals, perhaps with NULL, are common values of the first key in the rows before the join. */
  | { readonly kind: "salt"; readonly values: readonly Expression[] }
  | { readonly kind: "reduce" }
  | { readonly kind: "stream"; readonly range: Range }
  | { readonly kind: "slice" | "spread"; readonly count: number };

export interface LateralView {
  readonly kind: "lateral";
  readonly range: Range;
  readonly call: Call;
  readonly columns: readonly ColumnDefinition[];
  /** Keeps a row for which the function gives none. */
  readonly outer: boolean;
  /** Its select gives exactly these columns and has no other clause but FROM, so no LATERAL VIEW is written. */
  readonly alone?: true;
}

/** A predicate on the rows so far, where a later right or full join means that it cannot wait for WHERE. */
export interface FilterStep {
  readonly kind: "filter";
  readonly predicate: Expression;
}

export type Step = Join | LateralView | FilterStep;

export interface Output extends ColumnDefinition {
  readonly expression: Expression;
}

export interface SelectClauses {
  readonly columns: readonly Output[];
  readonly from: Source | undefined;
  readonly steps: readonly Step[];
  readonly where: Expression | undefined;
  /** Empty for a one-row aggregate; absent when the query does not aggregate. */
  readonly groupBy: readonly Expression[] | undefined;
  /** Each set lists positions in `groupBy`. Rollup and cube are written out. */
  readonly groupingSets: readonly (readonly number[])[] | undefined;
  /** Over the sources, like `columns`. */
  readonly having: Expression | undefined;
  readonly distinct: boolean;
  /** These three read the output row, through output references. */
  readonly orderBy: readonly Ordering[];
  readonly distributeBy: readonly Expression[];
  readonly sortBy: readonly Ordering[];
  readonly limit: number | undefined;
  readonly waivers: readonly Waiver[];
}

interface QueryNode {
  readonly size: Size;
  readonly traits: number;
  readonly depth: number;
}

export interface Select extends SelectClauses, QueryNode {
  readonly kind: "select";
}

export type SetOperator = "UNION ALL" | "UNION" | "INTERSECT" | "EXCEPT" | "INTERSECT ALL" | "EXCEPT ALL";

/** Branches are matched by column name and applied left to right. To sort or limit one, select from it. */
export interface SetOperation extends QueryNode {
  readonly kind: "setOperation";
  readonly operator: SetOperator;
  readonly branches: readonly Query[];
  readonly columns: readonly ColumnDefinition[];
}

/** Rows written out in the query. */
export interface Values extends QueryNode {
  readonly kind: "values";
  readonly columns: readonly ColumnDefinition[];
  readonly rows: readonly (readonly Expression[])[];
}

/** The input's rows, piped through a script. */
export interface Transform extends QueryNode {
  readonly kind: "transform";
  readonly input: Query;
  readonly command: string;
  readonly files: readonly Path[];
  readonly columns: readonly ColumnDefinition[];
}

/** A query that is the relation of several sources is one node, and is emitted once. */
export type Query = Select | SetOperation | Values | Transform;

/** A limit up to this makes a query small. */
const MODEST_LIMIT = 100_000;

export function isJoin(step: Step): step is Join {
  return step.kind !== "lateral" && step.kind !== "filter";
}

/** Whether a select is a table function on its own, which can take no further clause. */
export function isExpansion({ steps }: Select): boolean {
  return steps.length === 1 && (steps[0] as LateralView).alone === true;
}

export function output(name: string, expression: Expression): Output {
  return { name, type: expression.type, nullable: expression.nullable, expression };
}

export function columnsOf(relation: Scan | Query | LateralView): readonly ColumnDefinition[] {
  return relation.kind === "scan" ? everyColumn(relation.table) : relation.columns;
}

/** A query as a source under a range of its own. */
export function derived(query: Query, alias: string): Source {
  return { range: { alias }, relation: query, filter: undefined, size: query.size, waivers: NONE };
}

/** The first source and every joined one. */
export function sourcesOf({ from, steps }: Pick<SelectClauses, "from" | "steps">): Source[] {
  const sources = from === undefined ? [] : [from];
  for (const step of steps) if (isJoin(step)) sources.push(step.source);
  return sources;
}

/** Rows stay small only while every source that adds columns is small. */
export function inputSize({ from, steps }: Pick<SelectClauses, "from" | "steps">): Size {
  if (from?.size === "large") return "large";
  for (const step of steps) {
    if (isJoin(step) && step.source.size === "large" && step.kind !== "semi" && step.kind !== "anti") return "large";
  }
  return "small";
}

function sourceTraits({ relation, filter }: Source): number {
  let traits = filter === undefined ? 0 : filter.traits;
  if (relation.kind !== "scan") return traits | relation.traits | Trait.derivedTable;
  for (const each of relation.partitions) if (each.kind === "span") traits |= Trait.partitionSpan;
  if (relation.table.buckets !== undefined) traits |= Trait.buckets;
  return relation.table.hotKeys === undefined && relation.table.junkKeys === undefined ? traits : traits | Trait.skew;
}

function sourceDepth({ relation }: Source): number {
  return relation.kind === "scan" ? 0 : relation.depth;
}

/** Makes a select, working out what follows from its clauses. Change one with `select({ ...old, where })`. */
export function select(clauses: Partial<SelectClauses> & Pick<SelectClauses, "columns">): Select {
  const { columns, from, steps = NONE, where, groupBy, having, distinct = false, limit } = clauses;
  let traits = (where?.traits ?? 0) | (having?.traits ?? 0) | (distinct ? Trait.distinct : 0);
  let depth = where?.depth ?? 0;
  for (const each of columns) traits |= each.expression.traits;
  if (groupBy !== undefined) traits |= Trait.grouping | traitsOf(groupBy);
  if (from !== undefined) {
    traits |= sourceTraits(from);
    depth = Math.max(depth, sourceDepth(from));
  }
  for (const step of steps) {
    if (step.kind === "lateral") traits |= step.call.traits;
    else if (step.kind === "filter") traits |= step.predicate.traits;
    else {
      traits |= Trait.join | sourceTraits(step.source) | (step.on?.traits ?? 0) | (step.tactic ? Trait.skew : 0);
      depth = Math.max(depth, sourceDepth(step.source));
    }
  }
  const few = groupBy?.length === 0 || (limit !== undefined && limit <= MODEST_LIMIT);
  return {
    kind: "select",
    columns,
    from,
    steps,
    where,
    groupBy,
    groupingSets: clauses.groupingSets,
    having,
    distinct,
    orderBy: clauses.orderBy ?? NONE,
    distributeBy: clauses.distributeBy ?? NONE,
    sortBy: clauses.sortBy ?? NONE,
    limit,
    waivers: clauses.waivers ?? NONE,
    size: few ? "small" : inputSize({ from, steps }),
    traits: traits & ~LEVEL_TRAITS,
    depth: deeper(depth, "A query"),
  };
}

/** Finds each of `wanted` among `columns` by name, in any letter case. */
export function matchByName<C extends ColumnDefinition>(
  wanted: readonly ColumnDefinition[],
  columns: readonly C[],
): readonly (C | undefined)[] {
  if (wanted.length === columns.length && wanted.every((each, i) => each.name === columns[i]?.name)) return columns;
  const byName = new Map(columns.map((each) => [each.name.toLowerCase(), each]));
  return wanted.map((each) => byName.get(each.name.toLowerCase()));
}

function unitedColumns(operator: SetOperator, left: readonly ColumnDefinition[], branch: Query): ColumnDefinition[] {
  const matches = matchByName(left, branch.columns);
  return left.map((each, i) => {
    const other = matches[i];
    if (other === undefined || left.length !== branch.columns.length) {
      const [ours, theirs] = [left, branch.columns].map((side) => side.map(({ name }) => name).join(", "));
      throw ruleError(
        "type-mismatch",
        `${operator} needs the same names on both sides, but has ${ours} and ${theirs}.`,
      );
    }
    const type = commonType(each.type, other.type);
    if (type === undefined) {
      const types = `${describeType(each.type)} and ${describeType(other.type)}`;
      throw ruleError("type-mismatch", `No type holds both ${types}, in the column ${each.name} of a ${operator}.`);
    }
    return { name: each.name, type, nullable: each.nullable || other.nullable };
  });
}

/** A first branch with the same operator is continued, so that a long chain stays flat. */
export function setOperation(operator: SetOperator, [first, ...rest]: readonly [Query, ...Query[]]): SetOperation {
  const continued = first.kind === "setOperation" && first.operator === operator;
  let { columns, size, traits }: Pick<SetOperation, "columns" | "size" | "traits"> = first;
  let depth = continued ? first.depth - 1 : first.depth;
  for (const branch of rest) {
    columns = unitedColumns(operator, columns, branch);
    if (branch.size === "large") size = "large";
    traits |= branch.traits;
    depth = Math.max(depth, branch.depth);
  }
  const branches = continued ? first.branches.concat(rest) : [first, ...rest];
  traits |= Trait.setOperation;
  return { kind: "setOperation", operator, branches, columns, size, traits, depth: deeper(depth, "A query") };
}

/** Each row holds one constant for each column, of that column's type. */
export function values(columns: readonly ColumnDefinition[], rows: Values["rows"]): Values {
  const traits = rows.reduce((all, row) => all | traitsOf(row), 0);
  return { kind: "values", columns, rows, size: "small", traits, depth: 1 };
}

/** A script may do anything, so its output counts as volatile. */
export function transform(script: Pick<Transform, "input" | "command" | "files" | "columns">): Transform {
  const { input, command, files, columns } = script;
  const traits = input.traits | Trait.derivedTable | Trait.volatile | Trait.unrepeatable;
  const depth = deeper(input.depth, "A query");
  return { kind: "transform", input, command, files, columns, size: input.size, traits, depth };
}

/** The grouping sets that drop keys from the right, down to none. */
export function rollupSets(keyCount: number): number[][] {
  return Array.from({ length: keyCount + 1 }, (_, dropped) => Array.from({ length: keyCount - dropped }, (_, i) => i));
}

const MAX_CUBE_KEYS = 12;

/** Every set of the keys, the full one first. */
export function cubeSets(keyCount: number): number[][] {
  if (keyCount > MAX_CUBE_KEYS) {
    throw new HqlError(
      `A cube of ${keyCount} keys has 2^${keyCount} sets; ${MAX_CUBE_KEYS} keys is the limit. List the sets.`,
    );
  }
  let sets: number[][] = [[]];
  for (let key = 0; key < keyCount; key++) sets = sets.flatMap((set) => [[...set, key], set]);
  return sets;
}
