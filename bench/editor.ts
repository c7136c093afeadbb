// How long an editor waits for completion and hover after a keystroke, on 1,000 tables of 50 columns.

import { PROJECTS, type Project, QUERY_FILE, queriesFor, SCHEMA_FILE, serviceOver } from "./peers/projects.js";
import { median, OURS, report } from "./report.js";

type Request = "completion" | "hover";

function editor(name: string): (request: Request, edit: number) => number {
  const project = PROJECTS[name] as Project;
  const queries = queriesFor(project, 10, 1000);
  const files = new Map([
    [SCHEMA_FILE, project.schema(1000, 50)],
    [QUERY_FILE, queries],
  ]);
  const service = serviceOver(files);
  return (request, edit) => {
    files.set(QUERY_FILE, `${queries}\n// ${request} ${edit}`);
    const start = performance.now();
    // Completion is asked for at a column in the last query's filter, and hover on that query's name.
    const answered =
      request === "completion"
        ? service
            .getCompletionsAtPosition(QUERY_FILE, queries.lastIndexOf(".status") + 1, {})
            ?.entries.some((entry) => entry.name.endsWith("status"))
        : service.getQuickInfoAtPosition(QUERY_FILE, queries.lastIndexOf("q9"))?.displayParts?.length;
    if (!answered) throw new Error(`${name} gave no ${request}.`);
    return performance.now() - start;
  };
}

const editors = [OURS, "kysely", "drizzle"].map((name) => ({
  name,
  ask: editor(name),
  completion: [] as number[],
  hover: [] as number[],
}));
const REQUESTS = ["completion", "hover"] as const;
for (let edit = -3; edit < 11; edit++) {
  for (const each of editors) {
    for (const request of REQUESTS) {
      const ms = each.ask(request, edit);
      if (edit >= 0) each[request].push(ms);
    }
  }
}
report(
  "The language service after an edit, ms",
  REQUESTS.map((measure) => ({
    measure,
    figures: Object.fromEntries(editors.map((each) => [each.name, median(each[measure])])),
    better: "lower",
    target: 2,
  })),
);
