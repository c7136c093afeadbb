import { has, Trait } from "../plan/expression.js";
import { inherit, traced } from "../plan/origin.js";
import { type Select, select } from "../plan/query.js";
import { pack } from "../plan/reshape.js";
import type { Insert, MultiInsert } from "../plan/statement.js";
import { expressionsOf, mapExpressions } from "../plan/traverse.js";
import { HqlError } from "../schema/error.js";
import { qualifiedName } from "../schema/table-definition.js";
import { tuned } from "./commands/settings.js";
import type { Input } from "./grouping.js";
import { keepRanked } from "./ranking.js";
import { InsertBuilder, StatementBuilder } from "./statement.js";

function branchOf(value: unknown, rows: Input): Insert<Select> {
  if (!(value instanceof InsertBuilder)) throw new HqlError("Each branch of a multiInsert must end in an insert.");
  const { query, table } = value.insert;
  if (query.kind === "select" && query.from === rows.from && query.steps.length === 0) {
    if (!expressionsOf(query).some((each) => has(each, Trait.subquery))) return value.insert as Insert<Select>;
  }
  throw new HqlError(
    `The branch into ${qualifiedName(table)} must be one select or aggregate over the rows that multiInsert gives its callback. ` +
      "Hive allows no join, lateral view or subquery in a branch: put those before .multiInsert.",
  );
}

/** `rows` is the input with no steps and no filter, for the branches to start from. */
export function multiInsert(input: Input, rows: Input, callback: unknown): StatementBuilder {
  const given: unknown = typeof callback === "function" ? callback(rows) : undefined;
  if (!Array.isArray(given) || given.length === 0) {
    throw new HqlError(
      "multiInsert takes a callback that gives a list of inserts: (q) => [q.select(…).insertOverwrite(…)].",
    );
  }
  const inserts = given.map((each) => branchOf(each, rows));
  const readers = inserts.flatMap(({ query }) => expressionsOf(query));
  const packed = pack(
    { from: input.from, steps: input.steps, where: input.predicate },
    readers,
    input.from.range.alias,
  );
  const source = { ...packed.source, relation: keepRanked(packed.source.relation as Select) };
  const branches = inserts.map((insert) => {
    const query = select({ ...mapExpressions(insert.query, packed.redirect), from: source });
    return inherit(insert, { ...insert, query });
  });
  const statement: MultiInsert = traced({ kind: "multiInsert", source, branches });
  const settings = given.flatMap((each: InsertBuilder) => each.insert.settings ?? []);
  return new StatementBuilder([settings.length === 0 ? statement : tuned(statement, [], settings)]);
}
