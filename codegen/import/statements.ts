import type { Setting } from "../../src/dialect/setting.js";
import type { ReadStatement } from "../../src/parse/query/index.js";
import type { Expression } from "../../src/plan/expression.js";
import type { Query, Select, Source } from "../../src/plan/query.js";
import { type Insert, insertsOf, type MultiInsert, queriesOf, type Statement } from "../../src/plan/statement.js";
import { mapExpressions, replaceIn } from "../../src/plan/traverse.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";
import { stringText } from "../typescript-text.js";
import { array, type Code, call, hugging, object } from "./code.js";
import { commandCode, partitionCode } from "./commands.js";
import { imported, type JobContext } from "./job-context.js";
import { outputsCode } from "./outputs.js";
import { declareSources, markRepeated, queryCode, steps } from "./queries.js";
import { inputCode, property, Rows } from "./sources.js";

function insertLink({ overwrite, table, partition }: Insert, job: JobContext): Code {
  return call(
    overwrite ? ".insertOverwrite" : ".insertInto",
    job.table(table),
    ...(partition.length > 0 ? [partitionCode(partition, job)] : []),
  );
}

function multiInsertCode({ source, branches }: MultiInsert, job: JobContext): Code {
  // The reader packs the shared rows into a subquery, which the builder does by itself.
  const packed = source.relation as Select;
  const unpacked = (node: Expression): Expression =>
    replaceIn(node, (each) =>
      each.kind === "column" && each.range === source.range
        ? packed.columns.find(({ name }) => name === each.name)?.expression
        : undefined,
    );
  const rows = new Rows(job, undefined);
  const input = inputCode({ ...packed, from: packed.from as Source }, rows);
  const variable = job.reserve("q");
  const inserts = branches.map((branch) => {
    const query = mapExpressions(branch.query, unpacked);
    const links = [...rows.filters(query.where), ...outputsCode(query, rows, "names")];
    return [job.commentsOf(branch), steps({ head: variable, links }, insertLink(branch, job))];
  });
  return steps(input, [`.multiInsert((${variable}) => `, array(inserts), ")"]);
}

/** The one large table that a query reads, as the `multi-insert` rule sees it. */
function onlyTable(query: Query): TableDefinition | undefined {
  if (query.kind === "transform") return onlyTable(query.input);
  if (query.kind !== "select" || query.from === undefined || query.from.size === "small") return undefined;
  const { relation } = query.from;
  if (query.steps.length > 0) return undefined;
  return relation.kind === "scan" ? relation.table : onlyTable(relation);
}

function statementCode(plan: Statement, job: JobContext, scansAgain: boolean): Code {
  if (plan.kind === "multiInsert") {
    declareSources([plan.source.relation as Query], job);
    return multiInsertCode(plan, job);
  }
  declareSources(queriesOf(plan), job);
  if (plan.kind === "fetch") return steps(queryCode(plan.query, job, "order"));
  if (plan.kind !== "insert") return commandCode(plan, job);
  const waiver = scansAgain ? [call(".separateScan", imported("the original scans it once for each insert"))] : [];
  return steps(queryCode(plan.query, job, "names"), insertLink(plan, job), ...waiver);
}

/** The settings of a statement, less those that the emitter adds wherever they are needed. */
function settingsOf({ settings = [] }: Statement): readonly Setting[] {
  return settings.filter(
    ({ key, value }) => !/^hive\.exec\.dynamic\.partition(=true|\.mode=nonstrict)$/i.test(`${key}=${value}`),
  );
}

function settingsText(plan: Statement): string {
  return JSON.stringify(settingsOf(plan));
}

function settingsLink(plan: Statement, job: JobContext): Code {
  const members = settingsOf(plan).map(({ key, value }) => property(key, stringText(value)));
  return members.length === 0 ? "" : hugging(".withSettings", hugging(job.use("siteSettings"), object(members)));
}

/** A job's statements, and what follows the job if they all run under the same settings. */
export function statementsCode(statements: readonly ReadStatement[], job: JobContext): { steps: Code[]; after: Code } {
  const written = new Set(statements.flatMap(({ plan }) => insertsOf(plan).map(({ table }) => table)));
  for (const { plan } of statements) markRepeated(queriesOf(plan), job);
  const scanned = new Set<string>();
  const own = statements.map(({ plan }) => settingsText(plan));
  const shared = own.every((each) => each === own[0]);
  const codes = statements.map(({ plan, span }) => {
    const table = plan.kind === "insert" ? onlyTable(plan.query) : undefined;
    const scansAgain = table !== undefined && !written.has(table) && scanned.size === scanned.add(table.name).size;
    return [job.file.comments.slot(span), statementCode(plan, job, scansAgain), shared ? "" : settingsLink(plan, job)];
  });
  return { steps: codes, after: shared && statements[0] ? settingsLink(statements[0].plan, job) : "" };
}
