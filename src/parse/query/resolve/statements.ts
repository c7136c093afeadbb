import type { MergeClause } from "../../../plan/commands.js";
import { type Expression, has, Trait } from "../../../plan/expression.js";
import { literal, TRUE } from "../../../plan/literal.js";
import { both, compare, conjuncts, not } from "../../../plan/operators.js";
import { type Output, output, type Query, type Select, type Source, select } from "../../../plan/query.js";
import type { Statement as Plan } from "../../../plan/statement.js";
import { isComplex } from "../../../schema/hive-type.js";
import { everyColumn, isIceberg, type TableDefinition } from "../../../schema/table-definition.js";
import type { Lexed } from "../../lexer.js";
import type { Span } from "../../source.js";
import type { Assignments, MergeClauseSyntax, StatementSyntax, Syntax, TableSyntax, UpkeepSyntax } from "../syntax.js";
import { resolveCondition, resolveExpression } from "./expressions.js";
import { columnNamed, partitionValues, resolveInserts, storedIn, targetTable } from "./inserts.js";
import { allOf } from "./joins.js";
import { pathValue, textValue } from "./literals.js";
import { withPartitions } from "./partitions.js";
import { resolveQuery } from "./queries.js";
import { type Reading, ResolveError, unsupported } from "./reading.js";
import { Scope } from "./scope.js";
import { resolveSource } from "./sources.js";
import { verbatim } from "./verbatim.js";

function pathOf(syntax: Syntax, reading: Reading): Expression[] {
  return [...pathValue(reading, "text" in syntax ? syntax.text : "")];
}

function upkeep(syntax: UpkeepSyntax, span: Span, reading: Reading): Plan[] {
  const table = targetTable(syntax.name, reading);
  if ("specs" in syntax) {
    return syntax.specs.map(({ partition: written, location }) => {
      const partition = partitionValues(table, written, reading);
      if (partition.length < written.length) throw unsupported("A partition key with no value", span);
      return syntax.kind === "drop partitions"
        ? { kind: "dropPartition", table, partition, purge: false }
        : { kind: "addPartition", table, partition, location: location && pathOf(location, reading) };
    });
  }
  const partition = partitionValues(table, syntax.partition, reading);
  if (syntax.kind === "load") {
    const { local, overwrite } = syntax;
    return [{ kind: "loadData", table, partition, path: pathOf(syntax.path, reading), local, overwrite }];
  }
  if (syntax.kind !== "analyze")
    return [syntax.kind === "repair" ? { kind: "repair", table } : { kind: "truncate", table, partition }];
  const columns = syntax.columns ? table.columns.filter(({ type }) => !isComplex(type)).map(({ name }) => name) : [];
  return [{ kind: "analyze", table, partition, columns }];
}

/** Brings the table that a statement changes into scope. */
function changed(syntax: TableSyntax, scope: Scope): { table: TableDefinition; from: Source } {
  if (!("name" in syntax.relation)) throw new ResolveError("Only a table can be changed, and this is a query.", syntax);
  return { table: targetTable(syntax.relation.name, scope.reading), from: resolveSource(syntax, scope) };
}

function assigned(table: TableDefinition, assignments: Assignments, scope: Scope): Output[] {
  return assignments.map(({ column: name, value }) => {
    const column = columnNamed(table.columns, name, "column");
    return output(column.name, storedIn(scope.reading, resolveExpression(value, scope), column, value));
  });
}

function rowsOf(from: Source, where: Syntax | undefined, columns: readonly Output[], scope: Scope): Select {
  const terms = conjuncts(where && resolveCondition(where, scope));
  const bounded = withPartitions(scope.reading, { from, steps: [], terms });
  return select({ from: bounded.from, where: allOf(bounded.terms), columns });
}

function mergeClause(syntax: MergeClauseSyntax, table: TableDefinition, scope: Scope): MergeClause {
  const { action } = syntax;
  const condition = syntax.condition && resolveCondition(syntax.condition, scope);
  if (action !== "insert") return { action, condition, values: assigned(table, syntax.assignments, scope) };
  const all = everyColumn(table);
  const listed = syntax.columns.length === 0 ? all : syntax.columns.map((name) => columnNamed(all, name, "column"));
  if (listed.length !== syntax.values.length) {
    throw new ResolveError(
      `This insert needs ${listed.length} values, but has ${syntax.values.length}.`,
      syntax,
      "insert-shape",
    );
  }
  const values = all.map((column) => {
    const written = syntax.values[listed.indexOf(column)];
    const value = written === undefined ? literal(null, column.type) : resolveExpression(written, scope);
    return output(column.name, storedIn(scope.reading, value, column, syntax));
  });
  return { action, condition, values };
}

function merge(syntax: StatementSyntax & { kind: "merge" }, reading: Reading): Plan {
  const scope = new Scope(reading);
  const { table, from } = changed(syntax.table, scope);
  const using = resolveSource(syntax.using, scope);
  const on = conjuncts(resolveCondition(syntax.on, scope));
  // A target row that fails a term of ON has no match, so such a term can bound the target's partitions.
  const target = withPartitions(reading, { from, steps: [], terms: on });
  const whole = (source: Source): Query => {
    const relation = scope.relations.find(({ range }) => range === source.range);
    return select({
      from: source,
      columns: relation?.columns.map((each) => output(each.name, relation.read(each))) ?? [],
    });
  };
  const query = using.relation.kind === "scan" ? whole(using) : using.relation;
  const rows = select({ from: target.from, columns: [output("present", TRUE)] });
  const matched = (clause: MergeClauseSyntax): Scope => {
    if (clause.action !== "insert") return scope;
    const changes = new Scope(reading);
    changes.relations = scope.relations.slice(1);
    return changes;
  };
  const order = syntax.clauses.map(({ action }) => action);
  // The builder deletes first, so a DELETE after an UPDATE takes only the rows that the UPDATE left.
  const update = syntax.clauses[order.indexOf("update")];
  const afterUpdate = (clause: MergeClause, at: number): MergeClause => {
    if (clause.action !== "delete" || update === undefined || at < order.indexOf("update")) return clause;
    const updates = update.condition ? compare("<=>", resolveCondition(update.condition, scope), TRUE) : TRUE;
    return { ...clause, condition: both(clause.condition, not(updates)) };
  };
  if (new Set(order).size < order.length) throw unsupported("A MERGE with two clauses of one kind", syntax.on);
  if (!table.storage?.transactional && !isIceberg(table)) {
    throw new ResolveError(
      `MERGE needs an ACID or Iceberg table, and the DDL of ${table.name} declares neither.`,
      syntax.table,
    );
  }
  const clauses = syntax.clauses.map((clause) => mergeClause(clause, table, matched(clause))).map(afterUpdate);
  return { kind: "merge", table, rows, query, range: using.range, on: allOf(target.terms) ?? TRUE, clauses };
}

export function resolveStatement(syntax: StatementSyntax, lexed: Lexed, reading: Reading): Plan[] {
  const span = lexed.statement;
  switch (syntax.kind) {
    case "query":
      return [{ kind: "fetch", query: resolveQuery(syntax.query, new Map(), reading) }];
    case "insert":
      return resolveInserts(syntax, reading);
    case "delete":
    case "update": {
      const scope = new Scope(reading);
      const { table, from } = changed(syntax.table, scope);
      const columns = syntax.kind === "update" ? assigned(table, syntax.assignments, scope) : [output("present", TRUE)];
      const rows = rowsOf(from, syntax.where, columns, scope);
      const isDeclared = table.storage?.transactional || isIceberg(table);
      if (isDeclared && !has(rows, Trait.subquery) && (rows.where === undefined || has(rows.where, Trait.row)))
        return [{ kind: syntax.kind, table, rows }];
      const why = isDeclared
        ? "the builder does not take this condition"
        : `the DDL does not say that ${table.name} is an ACID or Iceberg table`;
      return [verbatim(lexed, syntax.kind === "delete" ? 2 : 1, why, reading)];
    }
    case "merge":
      return [merge(syntax, reading)];
    case "function": {
      const jars = [...reading.jars, ...syntax.jars].map((jar) => textValue(reading, jar));
      reading.functions.set(syntax.name, { className: syntax.className, jars });
      return [];
    }
    case "macro":
      reading.macros.set(syntax.name, syntax);
      return [];
    case "cache":
      if (syntax.query !== undefined) reading.defineView(syntax.name, resolveQuery(syntax.query, new Map(), reading));
      reading.note(`CACHE TABLE ${syntax.name.name} is left out: its query is read wherever it is used.`, span);
      return [];
    default:
      return upkeep(syntax, span, reading);
  }
}
