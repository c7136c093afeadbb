import { fileURLToPath } from "node:url";
import { Project, ts } from "ts-morph";
import { describe, expect, it } from "vitest";
import { compile } from "../../src/builder/compile.js";
import { describeBroken, loadJobs } from "../../src/config/jobs.js";
import { inProject } from "../cli/run.js";
import { QUERIES, SCRIPTS, WRITES } from "./cases.js";
import { importedFiles } from "./imported.js";

const files = importedFiles({ ...QUERIES, ...WRITES, ...SCRIPTS });

describe("imported jobs", () => {
  it("type-check, with nothing unused", { timeout: 120_000 }, () => {
    inProject(files);
    const paths = { "typed-hql": [fileURLToPath(new URL("../../src/index.ts", import.meta.url))] };
    const checks = { strict: true, noUnusedLocals: true, noUnusedParameters: true };
    const project = new Project({
      compilerOptions: { ...checks, module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: [], paths },
    });
    const sources = project.addSourceFilesAtPaths("*.ts");
    const program = project.getProgram().compilerObject;
    const faults = sources.flatMap(({ compilerNode }) => [
      ...program.getSyntacticDiagnostics(compilerNode),
      ...program.getSemanticDiagnostics(compilerNode),
    ]);
    expect(
      faults.map(
        ({ file, start = 0, messageText }) =>
          `${file?.text.slice(start, start + 80)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
      ),
    ).toEqual([]);
  });

  it("run, and emit what the originals did", { timeout: 120_000 }, async () => {
    inProject(files);
    const { jobs, broken } = await loadJobs(Object.keys(files).filter((name) => !name.includes("/")));
    expect(broken.map(describeBroken)).toEqual([]);
    const compiled = Object.fromEntries(
      jobs.map(({ name, job }) => [name, compile(job, { dialect: name === "spark" ? "spark" : "hive4" })]),
    );
    const text = (name: string) => compiled[name]?.statements.map(({ hql }) => hql).join(";\n");
    expect(Object.keys(compiled)).toHaveLength(Object.keys({ ...QUERIES, ...WRITES, ...SCRIPTS }).length);
    expect(compiled.staging?.statements.map(({ kind }) => kind).join(" ")).toBe(
      "drop createTableAs createView createTable addPartition dropPartition raw loadData repair analyze truncate export",
    );
    expect(text("staging")).toContain("LIMIT 10");
    expect(compiled.staging?.statements[0]?.settings).toMatchObject([{ key: "hive.exec.parallel", value: "true" }]);
    expect(text("swap")).toContain("ALTER TABLE `${hivevar:db}`.next_run RENAME TO `${hivevar:db}`.live_run");
    expect(text("functions")).toContain("ADD JAR ${hivevar:jar}");
    expect(text("spark")).toMatch(/transform\(\S+, x_ -> upper\(\(?x_\)?\)\)/);
    expect(text("changes")).toMatch(/WHEN MATCHED AND \(NOT .*pay > 0.* THEN DELETE/);
    expect(compiled.multiInsert?.statements.map(({ kind }) => kind)).toEqual(["multiInsert"]);
    expect(compiled.fullJoin?.waivers).toEqual([
      { rule: "partition-required", reason: "imported: the original does not bound it" },
    ]);
    expect(jobs.find(({ name }) => name === "script")?.job.toHql({ params: { year: 2031, month: "03" } })).toContain(
      "dt = '2031-03'",
    );
    const retention = jobs.find(({ name }) => name === "retention")?.job;
    expect(retention?.toHql({ params: { month: "2031-02", day: "2031-03-01" } })).toContain(
      "DROP IF EXISTS PARTITION (dt >= '2031-02-01', dt < '2031-03-01'), PARTITION (dt = 'x')",
    );
  });

  it("read as a person would write them", () => {
    const { "daily.ts": daily } = importedFiles({
      daily: `-- Visits by country.
WITH
-- Yesterday and today.
recent AS (SELECT id, page, seconds FROM visits WHERE dt BETWEEN date_sub('\${day}', 1) AND '\${day}')
INSERT OVERWRITE TABLE totals PARTITION (dt = '\${day}')
SELECT c.country,
  count(DISTINCT r.page) -- each page once
FROM recent r, people p, cities c
WHERE r.id = p.id AND p.city = c.city
  /* no bounces */ AND r.seconds > 1
GROUP BY 1;
-- The end.`,
    });
    expect(daily).toMatchInlineSnapshot(`
      "// Imported from daily.hql.

      // Visits by country.

      import { fn, from, job, pick, t } from "typed-hql";
      import { defaultDb } from "./schema/index.js";

      export const daily = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
        // Yesterday and today.
        const recent = from(defaultDb.visits.partition({ dt: { from: day.minusDays(1), to: day } }))
          .select(({ visits }) => pick(visits, "id", "page", "seconds"));

        return [
          from(recent.as("r"))
            .join(defaultDb.people.as("p"), ({ r, p }) => r.id.eq(p.id))
            .join(defaultDb.cities.as("c"), ({ p, c }) => p.city.eq(c.city))
            // no bounces
            .where(({ r }) => r.seconds.gt(1))
            .groupBy(({ c }) => ({ label: c.country }))
            .aggregate(({ r }) => ({
              // each page once
              n: fn.count(r.page).distinct().cast(t.int),
            }))
            .insertOverwrite(defaultDb.totals, { dt: day }),
        ];
      });

      // The end.
      "
    `);
  });

  it("keep a comment's text from acting as code", () => {
    expect(files["awkwardNames.ts"]).toContain("// \\@ts-nocheck   throw new Error()");
  });
});
