import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { marked } from "marked";
import { expect, test } from "vitest";
import { FORMATS } from "../../src/review/formats/index.js";
import type { Report } from "../../src/review/report.js";
import { inProject } from "../cli/run.js";
import { HOSTILE, hostileReport } from "./hostile.js";
import { inPlanted, reviewed } from "./project.js";

const print = (format: keyof typeof FORMATS, report: Report) => FORMATS[format].print(report, { detail: "full" });
const tagsIn = (html: string) => new Set(Array.from(html.matchAll(/<(\w+)/g), ([, name]) => name));

test("SARIF is valid by the schema of 2.1.0", async () => {
  const ajv = addFormats.default(new Ajv.default({ strict: false, unicodeRegExp: false }));
  const validate = ajv.compile(
    createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
  );
  const planted = await inPlanted(() => reviewed("hql"));
  for (const report of [planted, hostileReport(), { ...planted, findings: [] }]) {
    const log = JSON.parse(await print("sarif", report));
    validate(log);
    expect(validate.errors).toBeNull();
    expect(log.runs[0].results).toHaveLength(report.findings.length);
    expect(validate({ ...log, version: "2.0.0" })).toBe(false);
  }
});

test("SARIF points from the top of the repository, and its messages hold no link or placeholder", async () => {
  inProject({ ".git/HEAD": "", "etl/a.ts": "" });
  process.chdir("etl");
  const [{ tool, results }] = JSON.parse(await print("sarif", hostileReport())).runs;
  const [{ message, locations, ruleIndex }] = results;
  expect(locations[0].physicalLocation.artifactLocation.uri).toMatch(/^etl\/%3A%3Aa%20b\//);
  expect(message.text).toContain(String.raw`\[a\](javascript:b) @all #1 {{0}}`);
  expect(tool.driver.rules[ruleIndex].id).toBe("fan-out");
});

test("hostile text cannot act on a terminal or a CI runner", async () => {
  const text = await print("text", hostileReport());
  expect(text).toContain("<img src=x");
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(text).not.toMatch(/^\s*::/m);
});

test("hostile text comes back whole from JSON", async () => {
  expect(JSON.parse(await print("json", hostileReport())).jobs[0].waivers[0].reason).toBe(HOSTILE);
});

test("hostile text makes no markup, link or mention in Markdown", async () => {
  const html = await marked(await print("markdown", hostileReport()), { gfm: true });
  const ours = "h2 h3 p table thead tbody tr th td strong code ul li pre details summary".split(" ");
  expect(tagsIn(html)).toEqual(new Set(ours));
  expect(html.match(/<td>/g)).toHaveLength(5 + 2 + 2);
  expect(html.match(/<pre>/g)).toHaveLength(2);
  expect(html.replace(/<pre>.*?<\/pre>/gs, "")).not.toMatch(/@all|[^&]#1/);
});

test("hostile text makes no markup in HTML", async () => {
  const html = await print("html", hostileReport());
  expect(tagsIn(html)).not.toContain("img");
  expect(html.match(/<\/script>/g)).toHaveLength(1);
  expect(html).not.toMatch(/onerror="|\u202e/);
});

test("Markdown fits in a GitHub comment, and says what it leaves out", async () => {
  const small = hostileReport();
  const many = <T>(items: readonly T[]) => Array.from({ length: 400 }, () => items).flat();
  const text = await print("markdown", { ...small, jobs: many(small.jobs), findings: many(small.findings) });
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/\d+ more findings did not fit.*\d+ more jobs did not fit/s);
});
