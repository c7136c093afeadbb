// What 100 queries cost the compiler, once their schema is checked.

import ts from "typescript";
import { PROJECTS, type Project, QUERY_FILE, queriesFor, SCHEMA_FILE, serviceOver } from "./peers/projects.js";
import { type Comparison, report } from "./report.js";

function cost(project: Project, tables: number, columns: number): { instantiations: number; ms: number } {
  const files = new Map([
    [SCHEMA_FILE, project.schema(tables, columns)],
    [QUERY_FILE, queriesFor(project, 100, tables)],
  ]);
  const program = serviceOver(files).getProgram() as ts.Program;
  const check = (file: string): number => {
    const [error] = program.getSemanticDiagnostics(program.getSourceFile(file));
    if (error !== undefined) throw new Error(ts.flattenDiagnosticMessageText(error.messageText, "\n"));
    return program.getInstantiationCount();
  };
  const schema = check(SCHEMA_FILE);
  const start = process.cpuUsage();
  const instantiations = check(QUERY_FILE) - schema;
  return { instantiations, ms: process.cpuUsage(start).user / 1000 };
}

const only = process.argv.slice(2);
const projects = Object.entries(PROJECTS).filter(([name]) => only.length === 0 || only.includes(name));
// The first check warms the compiler up.
cost(PROJECTS.drizzle as Project, 20, 10);
const comparisons = (
  [
    [20, 10],
    [1000, 50],
  ] as const
).flatMap(([tables, columns]) => {
  const costs = projects.map(([name, project]) => [name, cost(project, tables, columns)] as const);
  return (["instantiations", "ms"] as const).map(
    (unit): Comparison => ({
      measure: `${tables} tables of ${columns}: ${unit}`,
      figures: Object.fromEntries(costs.map(([name, each]) => [name, each[unit]])),
      better: "lower",
      target: 2,
    }),
  );
});
report("Type-checking 100 three-table queries, net of the schema", comparisons);
