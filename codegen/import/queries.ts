import { isConstant } from "../../src/plan/constants.js";
import { type Expression, has, Trait } from "../../src/plan/expression.js";
import { TRUE } from "../../src/plan/literal.js";
import { type Query, type Scan, type Select, type SetOperator, sourcesOf, type Values } from "../../src/plan/query.js";
import { hasTail } from "../../src/plan/reshape.js";
import { allQueries } from "../../src/plan/traverse.js";
import { BOOLEAN } from "../../src/schema/hive-type.js";
import type { ColumnDefinition } from "../../src/schema/table-definition.js";
import { stringText } from "../typescript-text.js";
import { array, type Code, call, chain, hugging, indented, NEWLINE, object } from "./code.js";
import { pathCode } from "./commands.js";
import type { Chained } from "./expressions.js";
import { type Callback, camelCase, freeName, type JobContext } from "./job-context.js";
import { type Need, outputsCode, projectionCode } from "./outputs.js";
import { constantCode, inputCode, property, Rows } from "./sources.js";

const SET_METHODS: Readonly<Record<SetOperator, string>> = {
  "UNION ALL": "unionAll",
  UNION: "union",
  INTERSECT: "intersect",
  "INTERSECT ALL": "intersectAll",
  EXCEPT: "except",
  "EXCEPT ALL": "exceptAll",
};

/** A query's steps each get a line once there are this many. */
const STEPS_ON_ONE_LINE = 3;

export function steps({ head, links }: Chained, ...more: readonly Code[]): Code {
  return chain(head, [...links, ...more], STEPS_ON_ONE_LINE);
}

/** The query inside a select that the reader added, to change its columns or to sort it. */
function projected(query: Select, job: JobContext): Query | undefined {
  const { from, steps, where, groupBy } = query;
  if (from === undefined || from.relation.kind === "scan" || job.spanOf(from) !== undefined) return undefined;
  return steps.length === 0 && where === undefined && groupBy === undefined ? from.relation : undefined;
}

function typesCode(columns: readonly ColumnDefinition[], job: JobContext): Code {
  return object(
    columns.map(({ name, type, nullable }) => property(name, [job.type(type), nullable ? "" : ".notNull()"])),
  );
}

function valuesCode(columns: readonly ColumnDefinition[], rows: Values["rows"], job: JobContext): Chained {
  const written = rows.map((row) =>
    object(columns.map(({ name }, i) => property(name, constantCode(row[i] as Expression, job)))),
  );
  return { head: call(job.use("values"), typesCode(columns, job), array(written)), links: [] };
}

/** A select with no FROM is one row of values, or if the engine must compute them, a select from such a row. */
function constantsCode(query: Select, rows: Rows, need: Need): Chained {
  const { job } = rows;
  const { columns, where, groupBy } = query;
  const row = columns.map((each) => each.expression);
  const isPlain =
    where === undefined &&
    groupBy === undefined &&
    !hasTail(query) &&
    columns.every(({ type }) => type.kind !== "void");
  if (isPlain && row.every(isConstant)) return valuesCode(columns, [row], job);
  const one = valuesCode([{ name: "present", type: BOOLEAN, nullable: false }], [[TRUE]], job).head;
  return {
    head: call(job.use("from"), [one, '.as("one_row")']),
    links: [...rows.filters(where), ...outputsCode(query, rows, need)],
  };
}

export function queryCode(query: Query, job: JobContext, need: Need, outer?: Callback): Chained {
  if (query.kind === "setOperation") {
    const [first, ...rest] = query.branches.map((branch, i) =>
      queryCode(branch, job, i === 0 && need === "order" ? need : "names", outer),
    );
    const { head, links } = first as Chained;
    const linked = rest.map((branch, i) => [
      job.commentsOf(query.branches[i + 1] as Query),
      call(`.${SET_METHODS[query.operator]}`, steps(branch)),
    ]);
    return { head, links: [...links, ...linked] };
  }
  if (query.kind === "values") return valuesCode(query.columns, query.rows, job);
  if (query.kind === "transform") {
    const { head, links } = queryCode(query.input, job, "order", outer);
    const files =
      query.files.length === 0 ? [] : [property("files", array(query.files.map((file) => pathCode(file, job))))];
    const script = [
      property("command", stringText(query.command)),
      ...files,
      property("columns", typesCode(query.columns, job)),
    ];
    return { head, links: [...links, hugging(".transform", object(script))] };
  }
  const rows = new Rows(job, outer);
  if (query.from === undefined) return constantsCode(query, rows, need);
  const inner = projected(query, job);
  if (inner !== undefined) {
    const { head, links } = queryCode(inner, job, need === "order" ? need : "names", outer);
    return { head, links: [...links, ...projectionCode(query, query.from.range, rows)] };
  }
  const { head, links } = inputCode({ ...query, from: query.from }, rows);
  return { head, links: [...links, ...outputsCode(query, rows, need)] };
}

/** A CTE or a subquery in FROM, as a constant of the job's. */
export function declaredQuery(query: Query, alias: string, job: JobContext): string {
  const known = job.queries.get(query);
  if (known !== undefined) return known;
  const code = steps(queryCode(query, job, "some"));
  const name = freeName(
    camelCase(job.file.script.nameOf(query) ?? (alias.length < 3 ? `${alias}_rows` : alias)),
    job.taken,
    job.queryNames,
  );
  const isRepeated = job.repeated.has(query);
  job.queries.set(query, isRepeated ? `${name}()` : name);
  job.queryNames.add(name);
  job.declarations.push([
    job.commentsOf(query),
    `const ${name} = `,
    isRepeated ? ["() =>", indented([NEWLINE, code])] : code,
    ";",
  ]);
  return job.queries.get(query) as string;
}

/** Finds the queries that one statement reads twice and that may give other rows each time. */
export function markRepeated(roots: readonly Query[], job: JobContext): void {
  const seen = new Set<Query | Scan>();
  const sources = allQueries(roots).flatMap((query) => (query.kind === "select" ? sourcesOf(query) : []));
  const twice = [...new Set(sources)].flatMap(({ relation }) =>
    relation.kind !== "scan" && seen.size === seen.add(relation).size ? [relation] : [],
  );
  for (const query of allQueries(twice)) if (has(query, Trait.unrepeatable)) job.repeated.add(query);
}

/** Declares the sources under these queries, inner ones first, so that every name is known before any callback's. */
export function declareSources(roots: readonly Query[], job: JobContext): void {
  for (const query of allQueries(roots)) {
    if (query.kind !== "select" || projected(query, job) !== undefined) continue;
    for (const { relation, range } of sourcesOf(query))
      if (relation.kind !== "scan") declaredQuery(relation, range.alias, job);
  }
}
