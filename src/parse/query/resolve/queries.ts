import { isConstant } from "../../../plan/constants.js";
import { type Expression, outputReference } from "../../../plan/expression.js";
import { unifiedType, widen } from "../../../plan/operators.js";
import {
  output,
  type Query,
  type Select,
  type SetOperator,
  type Source,
  select,
  setOperation,
  transform,
  values,
} from "../../../plan/query.js";
import { wrap } from "../../../plan/reshape.js";
import { STRING, sameType } from "../../../schema/hive-type.js";
import type { ColumnDefinition } from "../../../schema/table-definition.js";
import type { Span } from "../../source.js";
import { NO_TAIL } from "../grammar/queries.js";
import type {
  BodySyntax,
  CommonTableSyntax,
  QuerySyntax,
  SelectSyntax,
  SetSyntax,
  TailSyntax,
  ValuesSyntax,
} from "../syntax.js";
import { castTo, forOneType } from "./conversions.js";
import { resolveExpression } from "./expressions.js";
import { isEmptyTail, reprojected, withTail } from "./projection.js";
import { placed, type Reading, ResolveError } from "./reading.js";
import { type CommonTables, plainName, Relation, Scope } from "./scope.js";
import { resolveSelect, type SelectPlace } from "./select.js";
import { withColumnNames } from "./sources.js";

export function withCommonTables(
  list: readonly CommonTableSyntax[],
  outer: CommonTables,
  reading: Reading,
): CommonTables {
  if (list.length === 0) return outer;
  const tables = new Map(outer);
  for (const { name, columns, query, ...span } of list) {
    let resolved: Query | undefined;
    let failure: unknown;
    try {
      resolved = withColumnNames(reading, resolveQuery(query, tables, reading), columns);
      reading.names.set(resolved, plainName(name.text));
      reading.spans.set(resolved, span);
    } catch (error) {
      failure = error;
    }
    tables.set(name.text.toLowerCase(), () => {
      if (resolved === undefined) throw failure;
      return resolved;
    });
  }
  return tables;
}

/** Makes the branches agree by position, as Hive matches them, and gives them the first one's names. */
function united(reading: Reading, operator: SetOperator, branches: readonly Query[], span: Span): Query {
  const names = (branches[0] as Query).columns.map((each) => each.name);
  const odd = branches.find((branch) => branch.columns.length !== names.length);
  if (odd !== undefined) {
    const message = `This side of the ${operator} has ${odd.columns.length} columns, but the first has ${names.length}.`;
    throw new ResolveError(message, reading.spans.get(odd) ?? span, "type-mismatch");
  }
  const types = names.map((_, at) => {
    const given = branches.map((branch) => {
      const column = branch.columns[at] as ColumnDefinition;
      const value = branch.kind === "select" ? branch.columns[at]?.expression : undefined;
      return value !== undefined && isConstant(value) ? value : reading.like(outputReference(column), value ?? branch);
    });
    return forOneType(reading, given, span).map((node) => node.type);
  });
  const aligned = branches.map((branch, i) =>
    reprojected(
      reading,
      branch,
      names.map((name, at) => {
        const type = types[at]?.[i] ?? STRING;
        return { name, at, change: type === branch.columns[at]?.type ? undefined : (node) => castTo(node, type) };
      }),
    ),
  );
  return reading.at(setOperation(operator, aligned as [Query]), span);
}

function resolveSet(syntax: SetSyntax, scope: () => Scope): Query {
  const { reading } = scope();
  let branches = [resolveBody(syntax.first, NO_TAIL, scope)];
  syntax.rest.forEach(({ operator, branch }, i) => {
    branches.push(resolveBody(branch, NO_TAIL, scope));
    if (syntax.rest[i + 1]?.operator !== operator) branches = [united(reading, operator, branches, syntax)];
  });
  return branches[0] as Query;
}

function resolveValues(syntax: ValuesSyntax, scope: Scope): Query {
  const rows = syntax.rows.map((row) => (row.kind === "operator" && row.operator === "tuple" ? row.args : [row]));
  const width = rows[0]?.length ?? 0;
  const odd = rows.findIndex((row) => row.length !== width);
  if (odd >= 0)
    throw new ResolveError(
      `This row has ${rows[odd]?.length} values, but the first has ${width}.`,
      syntax.rows[odd] ?? syntax,
    );
  const cells = Array.from({ length: width }, (_, at) => {
    const given = forOneType(
      scope.reading,
      rows.flatMap((row) => (row[at] ? resolveExpression(row[at], scope) : [])),
      syntax,
    );
    const type = unifiedType(given, "VALUES");
    return given.map((node) => (sameType(node.type, type) ? node : widen(node, type)));
  });
  const table = rows.map((_, row) => cells.map((column) => column[row] as Expression));
  if (table.length === 1)
    return select({ columns: cells.map(([only], i) => output(`col${i + 1}`, only as Expression)) });
  if (!table.every((row) => row.every(isConstant))) {
    const selects = table.map((row) => select({ columns: row.map((value, i) => output(`col${i + 1}`, value)) }));
    return setOperation("UNION ALL", selects as [Select]);
  }
  const columns = cells.map((column, i) => ({
    name: `col${i + 1}`,
    type: (column[0] as Expression).type,
    nullable: column.some((node) => node.nullable),
  }));
  return values(columns, table);
}

function scripted(syntax: SelectSyntax, input: Query, reading: Reading): Query {
  const { command, columns: declared = [] } = syntax.transform ?? { command: "" };
  const named = declared.map(({ name, type }) => ({
    name: plainName(name.text),
    type: type ?? STRING,
    nullable: true,
  }));
  const columns = named.length > 0 ? named : ["key", "value"].map((name) => ({ name, type: STRING, nullable: true }));
  return reading.at(transform({ input, command, files: [...reading.files], columns }), syntax);
}

export function resolveBody(
  syntax: BodySyntax | QuerySyntax,
  tail: TailSyntax,
  scope: () => Scope,
  place?: SelectPlace,
): Query {
  const own = scope();
  const { reading } = own;
  if (syntax.kind === "select" && syntax.transform === undefined) return resolveSelect(syntax, tail, own, place);
  let query: Query;
  if (syntax.kind === "select") query = scripted(syntax, resolveSelect(syntax, NO_TAIL, own, place), reading);
  else if (syntax.kind === "query") query = resolveQuery(syntax, own.tables, reading, own.outer);
  else query = syntax.kind === "set" ? resolveSet(syntax, scope) : reading.at(resolveValues(syntax, own), syntax);
  if (isEmptyTail(tail)) return query;
  const outer = reading.like(wrap(query), query);
  const around = new Scope(reading, own.tables);
  around.relations.push(new Relation("", (outer.from as Source).range, query.columns, query));
  return withTail(outer, tail, around, undefined);
}

/** `outer` is the scope of the query around a subquery in an expression. */
export function resolveQuery(
  syntax: QuerySyntax,
  given: CommonTables,
  reading: Reading,
  outer?: Scope,
  exists?: boolean,
): Query {
  const tables = withCommonTables(syntax.with, given, reading);
  try {
    return resolveBody(syntax.body, syntax.tail, () => new Scope(reading, tables, outer), { exists });
  } catch (error) {
    throw placed(error, syntax);
  }
}
