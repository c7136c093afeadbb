import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { beforeAll, describe, expect, test } from "vitest";
import { REVIEW_RULES } from "../../src/review/rules.js";
import { inPlanted, PLANTED, reviewed } from "./project.js";

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

describe("a project with one planted case for each check", () => {
  let report: Awaited<ReturnType<typeof reviewed>>;
  const job = (name: string) => report.jobs.find((each) => each.name === name);
  const findingIn = (name: string) => report.findings.find(({ file }) => file === `jobs/${name}.ts`);

  beforeAll(async () => {
    report = await inPlanted(() => reviewed());
  });

  test("gets each at its line, once, and nothing else", () => {
    const planted = globSync("**/*.{ts,hql}", { cwd: PLANTED }).flatMap((file) =>
      readFileSync(`${PLANTED}/${file}`, "utf8")
        .split("\n")
        .flatMap(
          (text, i) =>
            /(?:\/\/|--) finds (\S+)$/
              .exec(text)
              ?.slice(1)
              .map((rule) => `${file}:${i + 1} ${rule}`) ?? [],
        ),
    );
    expect(report.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort()).toEqual(planted.sort());
    expect(report.status).toBe(1);
  });

  test("plants every rule that needs no server", () => {
    const found = new Set<string>(report.findings.map(({ rule }) => rule));
    expect(Object.keys(REVIEW_RULES).filter((rule) => !found.has(rule))).toEqual(["not-small"]);
  });

  test("takes the place from the compiler and the cause from the builder", () => {
    expect(findingIn("partition-required")).toMatchObject({
      line: 5,
      column: 8,
      severity: "error",
      blocking: true,
      cause: "shop.orders is read with no bound on dt.",
      fix: expect.stringMatching(/^Add \.partition/),
    });
    expect(findingIn("unknown-column")).toMatchObject({
      cause: "There is no column statos.",
      fix: "Did you mean status?",
    });
    expect(findingIn("operator-and")?.fix).toBe("Use .and().");
  });

  test("says what a job reads, writes and joins, and where each column comes from", () => {
    expect(job("revenue")).toMatchObject({
      id: "jobs/sound.ts#revenue",
      line: 8,
      hql: expect.stringContaining("INSERT OVERWRITE TABLE shop.totals"),
      reads: [
        { table: "shop.orders", partitions: "dt = ${day}", fullScan: false },
        { table: "shop.cities", partitions: "whole table", fullScan: false },
        { table: "shop.users", partitions: "dt = ${day}", fullScan: false },
      ],
      writes: [{ table: "shop.totals", partitions: "dt = ${day}", mode: "overwrite" }],
      joins: [
        { kind: "inner", source: "shop.cities", strategy: "map join" },
        { kind: "left", source: "shop.users", strategy: "shuffle" },
      ],
      lineage: [
        {
          column: "name",
          sources: [
            { table: "shop.cities", column: "name" },
            { table: "shop.orders", column: "at" },
          ],
        },
        { table: "shop.totals", column: "total", sources: [{ table: "shop.orders", column: "amount" }] },
      ],
    });
  });

  test("lists waivers and suppressions with their reasons and lines", () => {
    const lines = readFileSync(`${PLANTED}/jobs/sound.ts`, "utf8").split("\n");
    const lineOf = (text: string) => lines.findIndex((line) => line.includes(text)) + 1;
    expect(job("everything")).toMatchObject({
      reads: [{ partitions: "all partitions", fullScan: true }],
      waivers: [
        { rule: "partition-required", reason: "a backfill", line: lineOf("a backfill") },
        { rule: "unsafe-append", reason: "runs once", line: lineOf("runs once") },
      ],
    });
  });

  test("lists a merge of inserts as a rewrite, not as a finding", () => {
    expect(job("merged")?.rewrites).toContain("merge-inserts");
  });
});

test("the example jobs get no finding", async () => {
  const { findings, jobs, status } = await reviewed("--config", fromRoot("examples/typed-hql.config.ts"));
  expect(findings).toEqual([]);
  expect(jobs).toHaveLength(12);
  expect(status).toBe(0);
});

test("the manual has a section for every rule, with its severity", () => {
  const manual = readFileSync(fromRoot("docs/rules.md"), "utf8");
  expect(Array.from(manual.matchAll(/^### (.*)/gm), ([, name]) => name).sort()).toEqual(
    Object.keys(REVIEW_RULES).sort(),
  );
  for (const [name, { severity }] of Object.entries(REVIEW_RULES))
    expect(manual.replace(/ +/g, " ")).toContain(`[${name}](#${name}) | ${severity} |`);
});
