// A suite's cases as plan nodes and as queries.

import { type DialectName, from, HqlError } from "typed-hql";
import { nodeOf } from "../../src/builder/expr-builder.js";
import type { Expression } from "../../src/plan/expression.js";
import { type Suite, tableOf } from "./cases/suite.js";

export type AnySuite = Suite<object>;

/** The query for these cases. Without `nullable` it leaves out the row of NULLs, and declares that there is none. */
export function queryOf(suite: AnySuite, names: readonly string[], nullable: boolean) {
  const source = from(tableOf(suite, nullable).as("v") as never) as never as Untyped;
  const rows = nullable ? source : source.where(({ v }) => v.id.gt(0));
  const outputs = ({ v }: Scope): object => {
    const all = Object.entries(suite.cases(v as never));
    for (const [, each] of all) nodeOf(each);
    return Object.fromEntries(all.filter(([name]) => names.includes(name)));
  };
  if (suite.kind === "groups") return rows.groupBy(({ v }) => ({ id: v.g })).aggregate(outputs);
  return rows.select((scope) => ({ id: scope.v.id, ...outputs(scope) }));
}

type Scope = { v: { id: { gt(n: number): unknown }; g: unknown } };
type Built = { toHql(options: object): string; query: { columns: { name: string; expression: Expression }[] } };

/** The cases differ from suite to suite, so the builder is driven here as JavaScript would drive it. */
interface Untyped {
  where(predicate: (scope: Scope) => unknown): Untyped;
  groupBy(keys: (scope: Scope) => object): { aggregate(outputs: (scope: Scope) => object): Built };
  select(outputs: (scope: Scope) => object): Built;
}

export function namesOf(suite: AnySuite): string[] {
  let names: string[] = [];
  const listing = (inputs: never): object => {
    const cases = suite.cases(inputs);
    names = Object.keys(cases);
    return cases;
  };
  queryOf({ ...suite, cases: listing }, [], true);
  return names;
}

export function nodesOf(suite: AnySuite, nullable: boolean): Map<string, Expression> {
  const { columns } = queryOf(suite, namesOf(suite), nullable).query;
  return new Map(columns.slice(1).map(({ name, expression }) => [name, expression]));
}

export function isRefused(suite: AnySuite, name: string, dialect: DialectName): boolean {
  try {
    queryOf(suite, [name], true).toHql({ dialect });
    return false;
  } catch (error) {
    if (error instanceof HqlError && error.rule === "unsupported") return true;
    throw error;
  }
}
