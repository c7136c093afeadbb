import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cli, inProject, writeFiles } from "../cli/run.js";
import { inShop, placed, reviewed } from "./project.js";

const SCAN = "SELECT user_id FROM shop.users;\n";
const APPEND = "INSERT INTO shop.ids PARTITION (dt = '${day}') SELECT id FROM shop.cities;\n";
const config = (review: string) => `export default { ddl: ["ddl"], review: ${review} };`;

describe("severities", () => {
  test("only an error fails, unless --fail-on says otherwise", async () => {
    inShop({ "a.hql": APPEND, "b.hql": SCAN });
    const status = async (...args: string[]) => (await cli("review", ...args)).status;
    expect(await status("a.hql")).toBe(0);
    expect(await status("a.hql", "--fail-on", "warning")).toBe(1);
    expect(await status("b.hql")).toBe(1);
    expect(await status("b.hql", "--fail-on", "never")).toBe(0);
  });

  test("the config raises a rule and switches one off", async () => {
    inShop({
      "a.hql": APPEND + SCAN,
      "typed-hql.config.ts": config('{ "unsafe-append": "error", "partition-required": "off" }'),
    });
    expect(await reviewed("a.hql")).toMatchObject({
      status: 1,
      findings: [{ rule: "unsafe-append", severity: "error" }],
    });
  });

  test("an unknown rule or severity in the config is refused", async () => {
    inShop({ "a.hql": SCAN, "typed-hql.config.ts": config('{ fanout: "off", "fan-out": "warn" }') });
    const { status, stderr } = await cli("review", "a.hql");
    expect(status).toBe(1);
    expect(stderr).toContain("review.fanout is not a rule");
    expect(stderr).toContain('review["fan-out"] must be "error" or "warning" or "info" or "off"');
  });

  test("nothing sets aside a fault that stops a job from loading", async () => {
    inShop({
      "typed-hql.config.ts": config('{ "partition-required": "off" }'),
      "a.js": `import { from } from "typed-hql";\nimport { users } from "./schema.js";\nfrom(users); // typed-hql-ignore partition-required: please`,
    });
    const report = await reviewed("a.js", "--update-baseline");
    expect([report.status, ...placed(report)]).toEqual([1, "3 partition-required"]);
  });
});

describe("suppression comments", () => {
  const script = [
    "-- typed-hql-ignore partition-required, no-select-star: a monthly audit",
    "-- of every user",
    "SELECT *",
    "FROM shop.users;",
    "SELECT user_id",
    "  /* typed-hql-ignore partition-required: the next line */",
    "FROM shop.users;",
    "SELECT user_id FROM shop.users; -- TYPED-HQL-IGNORE partition-required: this line",
    "SELECT user_id FROM shop.users;",
    "SELECT user_id FROM shop.users; -- typed-hql-ignore partition-required",
    "SELECT user_id FROM shop.users; -- typed-hql-ignore partitions: no such rule",
    "SELECT user_id FROM shop.users; -- typed-hql-ignore fan-out: another rule",
    "SELECT '-- typed-hql-ignore partition-required: in a string' AS x FROM shop.users;",
  ];

  test.each([
    ["LF", script.join("\n")],
    ["CRLF and a BOM", `\uFEFF${script.join("\r\n")}`],
  ])("cover a statement or a line, and need a rule and a reason: %s", async (_, text) => {
    inShop({ "a.hql": text });
    const report = await reviewed("a.hql");
    expect(placed(report)).toEqual([
      "9 partition-required",
      "10 partition-required",
      "10 bad-suppression",
      "11 partition-required",
      "11 bad-suppression",
      "12 partition-required",
      "13 partition-required",
    ]);
    expect(report.summary.suppressed).toBe(4);
    expect(report.jobs[0]?.waivers.map(({ line, reason }) => `${line} ${reason}`)).toEqual([
      "1 a monthly audit",
      "1 a monthly audit",
      "6 the next line",
      "8 this line",
    ]);
  });
});

describe("the baseline", () => {
  test("accepts old findings wherever their lines move, and no more of them", async () => {
    inShop({ "a.hql": SCAN });
    expect((await reviewed("a.hql", "--update-baseline")).status).toBe(0);
    writeFiles({ "a.hql": `-- moved\r\n\r\n  ${SCAN.toLowerCase()}` });
    expect(await reviewed("a.hql")).toMatchObject({ status: 0, findings: [], summary: { baselined: 1 } });
    expect((await reviewed("a.hql", "--no-baseline")).status).toBe(1);
    writeFiles({ "a.hql": SCAN + SCAN });
    expect(placed(await reviewed("a.hql"))).toEqual(["2 partition-required"]);
  });

  test("is stored in version 1's form, with paths from its own folder", async () => {
    inShop({ "hql/a.hql": SCAN + SCAN });
    await cli("review", "hql", "--update-baseline", "--baseline", "hql/accepted.json");
    expect(JSON.parse(readFileSync("hql/accepted.json", "utf8"))).toEqual({
      version: 1,
      findings: [{ file: "a.hql", rule: "partition-required", code: SCAN.trim(), count: 2 }],
    });
    process.chdir("hql");
    expect((await reviewed(".", "--baseline", "accepted.json")).summary).toMatchObject({ errors: 0, baselined: 2 });
  });

  test("an update of some files keeps the entries of the others", async () => {
    inShop({ "a.hql": SCAN, "b.hql": SCAN });
    await cli("review", "a.hql", "b.hql", "--update-baseline");
    writeFiles({ "a.hql": "SELECT id FROM shop.cities" });
    await cli("review", "a.hql", "--update-baseline");
    expect(JSON.parse(readFileSync("typed-hql.baseline.json", "utf8")).findings).toMatchObject([{ file: "b.hql" }]);
  });

  test.each([
    ['{ "version": 2, "findings": [] }', "needs a later typed-hql"],
    ["<<<<<<< HEAD", "is not JSON"],
    ['{ "name": "some other file" }', "is not in the form"],
  ])("refuses %s, and leaves it as it is", async (text, problem) => {
    inShop({ "a.hql": SCAN, "b.json": text });
    const result = await cli("review", "a.hql", "--baseline", "b.json", "--update-baseline");
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(problem) });
    expect(readFileSync("b.json", "utf8")).toBe(text);
  });
});

describe("what cannot be read", () => {
  test("fails, hides nothing else, and is counted even when it is accepted", async () => {
    inShop({ "hql/a.sql": `SELEKT 1;\n${SCAN}`, "hql/b.q": new Uint8Array([0xd6, 0xd0, 0xff]) });
    const report = await reviewed("hql");
    expect(placed(report)).toEqual(["1 unreadable", "2 partition-required", "1 unreadable"]);
    expect(report.status).toBe(1);
    const accepted = await cli("review", "hql", "--update-baseline");
    expect(accepted.status).toBe(0);
    expect(accepted.stdout).toContain("2 statements could not be read");
  });

  test("no job at all is an error", async () => {
    inProject({ "jobs/a.hql": "-- nothing yet" });
    expect(await cli("review", "jobs")).toMatchObject({ status: 1, stderr: expect.stringContaining("No job") });
    expect(await cli("review", "nowhere")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("matches no file"),
    });
    expect((await cli("review")).status).toBe(2);
  });
});

test("--param fills the jobs that declare it, and one that none declares is refused", async () => {
  inShop({
    "a.js": `import { from, job, t } from "typed-hql";
      import { users } from "./schema.js";
      const on = (dt) => [from(users.partition({ dt })).select(({ users }) => ({ id: users.user_id }))];
      export const daily = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => on(day.minusDays(1)));
      export const fixed = job({}, () => on("2031-01-01"));`,
  });
  const { jobs } = await reviewed("a.js", "--param", "day=2031-03-01");
  expect(jobs.map(({ reads }) => reads[0]?.partitions)).toEqual(["dt = 2031-02-28", "dt = 2031-01-01"]);
  expect((await cli("review", "a.js", "--param", "dya=2031-03-01")).stderr).toContain('No job has a parameter "dya"');
});

test("--out writes each file in the format of its name, and text goes to the terminal", async () => {
  inShop({ "a.hql": SCAN });
  const { stdout } = await cli("review", "a.hql", "--out", "r/a.md", "--out", "r/a.sarif", "--out", "r/a.html");
  expect(stdout).toContain("a.hql:1:21: error partition-required: shop.users is read with no bound on dt.");
  expect(["md", "sarif", "html"].map((end) => readFileSync(`r/a.${end}`, "utf8").slice(0, 2))).toEqual([
    "##",
    "{\n",
    "<!",
  ]);
  expect((await cli("review", "a.hql", "--out", "r/a.hql")).status).toBe(2);
  expect(existsSync("r/a.hql")).toBe(false);
});
