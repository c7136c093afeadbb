// The statements other than queries and inserts.

import type { Command, CreateTableAs, CreateView, Merge, PartitionValue, Path } from "../../src/plan/commands.js";
import type { Expression } from "../../src/plan/expression.js";
import type { Output, Select, Source } from "../../src/plan/query.js";
import { qualifiedName, type Storage, type TableDefinition } from "../../src/schema/table-definition.js";
import { stringText, valueText } from "../typescript-text.js";
import { type Code, call, hugging, indented, object, SPACE } from "./code.js";
import { expressionCode, template } from "./expressions.js";
import type { JobContext } from "./job-context.js";
import { isLiteral } from "./literals.js";
import { declaredQuery, queryCode, steps } from "./queries.js";
import { constantCode, property, Rows, sourceCode } from "./sources.js";

export function partitionCode(values: readonly PartitionValue[], job: JobContext): Code {
  return object(values.map(({ key, value }) => property(key.name, constantCode(value, job))));
}

/** The options that are set, as a last argument; none if none is. */
function options(given: Readonly<Record<string, Code | boolean | undefined>>): Code[] {
  const members = Object.entries(given).flatMap(([name, value]) =>
    value ? [property(name, value === true ? "true" : value)] : [],
  );
  return members.length === 0 ? [] : [object(members)];
}

export function pathCode(parts: Path, job: JobContext): Code {
  const [only] = parts;
  if (parts.length === 1 && only?.type.kind === "string" && !("calendar" in only.type)) return constantCode(only, job);
  const texts = [""];
  const values: Code[] = [];
  for (const part of parts) {
    if (isLiteral(part)) texts.push(`${texts.pop()}${part.value}`);
    else if (values.push(constantCode(part, job))) texts.push("");
  }
  return template(job.use("path"), texts, values);
}

/** A name as text, and the parameter that holds its database if one does. */
function naming(table: TableDefinition, job: JobContext): [name: string, database: string | undefined] {
  const { databaseParameter } = table;
  if (databaseParameter === undefined) return [stringText(qualifiedName(table)), undefined];
  return [stringText(table.name), job.parameter(databaseParameter)];
}

/** Declares a CREATE whose table the later statements read, and gives its name. */
export function declaredCreation(plan: CreateTableAs | CreateView, job: JobContext): string {
  const { table } = plan;
  const name = job.constant(plan.query, table.name, () => {
    const [text, database] = naming(table, job);
    const storage = table.storage && Object.keys(table.storage).length > 0 ? valueText(table.storage) : undefined;
    const given = plan.kind === "createView" ? { database } : { database, temporary: plan.temporary, storage };
    return call(job.use(plan.kind), text, steps(queryCode(plan.query, job, "order")), ...options(given));
  });
  job.creations.set(table, `${name}.table`);
  return name;
}

function exportOptions({ provider, serde, format, delimiters = {} }: Storage): Record<string, string | undefined> {
  if (provider !== undefined) return { using: valueText({ provider, ...(serde && { options: serde.properties }) }) };
  if (format !== "textfile") return { format: valueText(format) };
  return { delimiters: Object.keys(delimiters).length > 0 ? valueText(delimiters) : undefined };
}

function predicateCode(predicate: Expression, rows: Rows): Code {
  const scope = rows.callback([predicate]);
  const body = expressionCode(predicate, scope);
  return { group: [`(${scope.pattern()}) =>`, indented([SPACE, body])] };
}

function valuesCode(values: readonly Output[], rows: Rows): Code {
  const scope = rows.callback([]);
  const members = values.map(({ name, expression }) => property(name, expressionCode(expression, scope)));
  return [`(${scope.pattern()}) => (`, object(members), ")"];
}

function changedRows({ from, where }: Select, job: JobContext): { rows: Rows; table: Code; where: Code } {
  const rows = new Rows(job, undefined);
  rows.ranges.set((from as Source).range, undefined);
  return {
    rows,
    table: sourceCode(from as Source, job),
    where: where === undefined ? '"all rows"' : predicateCode(where, rows),
  };
}

function mergeCode(plan: Merge, job: JobContext): Code {
  const { rows, table } = changedRows(plan.rows, job);
  rows.ranges.set(plan.range, undefined);
  const actions = plan.clauses.flatMap(({ action, condition, values }): Code[] => {
    const test = condition === undefined ? undefined : predicateCode(condition, rows);
    if (action === "delete") return [property("deleteWhen", test ?? `() => ${job.use("lit")}(true)`)];
    return [...(test ? [property(`${action}When`, test)] : []), property(action, valuesCode(values, rows))];
  });
  const changes = `${declaredQuery(plan.query, plan.range.alias, job)}.as(${stringText(plan.range.alias)})`;
  return call(job.use("mergeInto"), table, changes, object([property("on", predicateCode(plan.on, rows)), ...actions]));
}

export function commandCode(plan: Command, job: JobContext): Code {
  const make = (...args: readonly Code[]): Code => hugging(job.use(plan.kind), ...args);
  const location = "location" in plan && plan.location ? pathCode(plan.location, job) : undefined;
  const partition = "partition" in plan && plan.partition.length > 0 ? partitionCode(plan.partition, job) : undefined;
  switch (plan.kind) {
    case "createDatabase": {
      const { database = "default", databaseParameter } = plan.database;
      const name = databaseParameter === undefined ? stringText(database) : job.parameter(databaseParameter);
      return make(name, ...options({ ifNotExists: plan.ifNotExists, location }));
    }
    case "createTable":
      return make(
        job.table(plan.table),
        ...options({ ifNotExists: plan.ifNotExists, temporary: plan.temporary, location }),
      );
    case "createTableAs":
    case "createView":
      return declaredCreation(plan, job);
    case "drop": {
      const { table, ifExists, purge } = plan;
      if (table.columns.length > 0) return make(job.table(table), ...options({ ifExists, purge }));
      const [name, database] = naming(table, job);
      return make(name, ...options({ database, view: table.view, ifExists, purge }));
    }
    case "truncate":
    case "dropPartition": {
      const open = plan.table.partitions.filter((key) => !plan.partition.some((each) => each.key === key));
      const every = open.length > 0 && valueText(open.map(({ name }) => name));
      return make(
        job.table(plan.table),
        ...(plan.table.partitions.length === 0 ? [] : [partition ?? "{}", ...options({ every })]),
      );
    }
    case "addPartition":
      return make(job.table(plan.table), partition ?? "{}", ...options({ location }));
    case "repair":
      return make(job.table(plan.table));
    case "analyze":
      return make(
        job.table(plan.table),
        ...options({ partition, columns: plan.columns.length > 0 && valueText(plan.columns) }),
      );
    case "loadData":
      return make(
        pathCode(plan.path, job),
        job.table(plan.table),
        ...options({ partition, local: plan.local, overwrite: plan.overwrite }),
      );
    case "export": {
      const given = options({ local: plan.local, ...exportOptions(plan.storage) });
      return call(job.use("exportTo"), pathCode(plan.path, job), steps(queryCode(plan.query, job, "order")), ...given);
    }
    case "delete": {
      const { table, where } = changedRows(plan.rows, job);
      return call(job.use("deleteFrom"), table, where);
    }
    case "update": {
      const { rows, table, where } = changedRows(plan.rows, job);
      return make(table, object([property("set", valuesCode(plan.rows.columns, rows)), property("where", where)]));
    }
    case "merge":
      return mergeCode(plan, job);
    case "raw": {
      const operands = plan.operands.map((each) => ("partitions" in each ? job.table(each) : constantCode(each, job)));
      return template(call(job.use("rawStatement"), stringText(plan.waiver.reason)), plan.parts, operands);
    }
  }
}
