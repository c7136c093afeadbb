import { existsSync, statSync, truncateSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { StreamTerminal } from "../../src/cli/terminal.js";
import { cli, filesIn, inProject, writeFiles } from "./run.js";

const ORDERS =
  "create table shop.orders (id bigint, amount decimal(12,2), geo struct<lat:double comment 'North'>) partitioned by (dt string);";
const generate = (...args: string[]) => cli("generate", "ddl", "--out", "schema", ...args);
const config = (body: string) => ({
  "typed-hql.config.ts": `import { defineConfig } from "typed-hql";\nexport default defineConfig({ ddl: ["ddl"], out: "schema", ${body} });`,
});

describe("the output folder", () => {
  it("gets a module for each database and an index, and is left alone when nothing changed", async () => {
    inProject({ "ddl/a.hql": ORDERS, "ddl/deep/B.SQL": "create table plain (x int)", "ddl/notes.txt": "not DDL" });
    expect(await generate()).toEqual({ status: 0, stdout: "Generated 2 tables in schema.\n", stderr: "" });
    expect(Object.keys(filesIn("schema"))).toEqual(["default.ts", "index.ts", "shop.ts"]);
    const { ino } = statSync("schema/shop.ts");
    expect((await generate()).stdout).toBe("schema is up to date: 2 tables.\n");
    expect(statSync("schema/shop.ts").ino).toBe(ino);
  });

  it("loses stale modules, and keeps other files and copies of generated ones", async () => {
    inProject({ "ddl/a.hql": `${ORDERS} create table old.t (x int);` });
    await generate();
    writeFiles({ "ddl/a.hql": ORDERS, "schema/mine.ts": "// mine", "schema/copy.ts": filesIn("schema")["old.ts"] });
    expect((await generate()).stdout).toContain("removed old.ts");
    expect(Object.keys(filesIn("schema"))).toEqual(["copy.ts", "index.ts", "mine.ts", "shop.ts"]);
  });

  it("is not written at all if a user's file is in the way", async () => {
    inProject({ "ddl/a.hql": ORDERS, "schema/index.ts": "// mine" });
    expect(await generate()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("did not write schema/index.ts"),
    });
    expect(filesIn("schema")).toEqual({ "index.ts": "// mine" });
  });

  it("stays whole after errors, which are all reported, and after a run that finds no table", async () => {
    inProject({ "ddl/a.hql": ORDERS });
    await generate();
    const before = filesIn("schema");
    writeFiles({
      "ddl/a.hql": "create table a (x int,);\ncreate table b (y datetime);",
      "ddl/b.hql": "create table fine (z int)",
    });
    expect(await generate()).toEqual({
      status: 1,
      stdout: "",
      stderr: `ddl/a.hql:1:22: error: No column follows this comma. Remove it.
  1 | create table a (x int,);
    |                      ^
ddl/a.hql:2:19: error: datetime is not a Hive type. Use TIMESTAMP.
  2 | create table b (y datetime);
    |                   ^^^^^^^^
2 errors. Nothing was written.
`,
    });
    writeFiles({ "ddl/a.hql": "select 1", "ddl/b.hql": "" });
    expect(await generate()).toMatchObject({ status: 1, stderr: expect.stringContaining("No table was found") });
    expect(filesIn("schema")).toEqual(before);
  });
});

describe("--check", () => {
  it("shows drift by table and column, and writes nothing", async () => {
    inProject({ "ddl/a.hql": `${ORDERS} create table shop.gone (x int);` });
    await generate();
    const before = filesIn("schema");
    const changed = ORDERS.replace("12,2", "14,2")
      .replace("lat:double", "lat:float")
      .replace("dt string", "dt string, hr int");
    writeFiles({ "ddl/a.hql": `${changed} create table shop.fresh (x int);` });
    const { status, stdout } = await generate("--check");
    expect(status).toBe(1);
    expect(stdout).toBe(`+ shop.fresh (new table)
- shop.gone (no longer defined)
~ shop.orders
    - columns.amount: t.decimal(12, 2)
    + columns.amount: t.decimal(14, 2)
    - columns.geo.lat: t.double /** North */
    + columns.geo.lat: t.float /** North */
    + partitionBy.hr: t.int
`);
    expect(filesIn("schema")).toEqual(before);
  });

  it("fails with no schema, and passes on one checked out with CRLF", async () => {
    inProject({ "ddl/a.hql": ORDERS });
    expect((await generate("--check")).status).toBe(1);
    expect(existsSync("schema")).toBe(false);
    await generate();
    writeFiles({ "schema/shop.ts": filesIn("schema")["shop.ts"].replaceAll("\n", "\r\n") });
    expect((await generate("--check")).status).toBe(0);
  });

  it("passes on the examples", async () => {
    expect(await cli("generate", "--check", "--config", "examples/typed-hql.config.ts")).toMatchObject({
      status: 0,
      stderr: "",
    });
  });
});

describe("input", () => {
  it("names the file and the flag for bytes that are not UTF-8", async () => {
    inProject({ "ddl/a.hql": Buffer.from("create table s.t (x int comment '\xd6\xd0')", "latin1") });
    expect((await generate()).stderr).toMatch(/^ddl\/a.hql: error: .*--encoding/);
    expect((await generate("--encoding", "klingon")).stderr).toContain('no encoding "klingon"');
    await generate("--encoding", "gbk");
    expect(filesIn("schema")["s.ts"]).toContain("/** 中 */");
  });

  it("refuses a file past the size limit", async () => {
    inProject({ "ddl/a.hql": "" });
    truncateSync("ddl/a.hql", 64 * 2 ** 20 + 1);
    expect((await generate()).stderr).toContain("larger than 64 MB");
  });

  it("reads numbered files in numeric order, and leaves out those after a !", async () => {
    inProject({
      "ddl/1.sql": "create table s.t (a int)",
      "ddl/2.sql": "alter table s.t add columns (b int)",
      "ddl/10.sql": "alter table s.t add columns (c int)",
      "ddl/old/x.sql": "nonsense",
    });
    await generate("!ddl/old");
    expect(filesIn("schema")["s.ts"]).toMatch(/a: t.int,\s+b: t.int,\s+c: t.int/);
  });

  it("takes variables from the config and, over those, from --var", async () => {
    inProject({ "ddl/a.hql": "create table ${db}.${name} (x int)", ...config('variables: { db: "a", name: "b" }') });
    await cli("generate", "--var", "hivevar:db=prod");
    expect(filesIn("schema")["prod.ts"]).toContain('table("prod.b"');
  });

  it.each([
    [["generate"], "give DDL paths"],
    [["generate", "ddl"], "give --out"],
    [["generate", "ddl", "--url", "x"], "not both"],
    [["generate", "--var", "x"], "name=value"],
    [["generat"], "Did you mean generate"],
    [[], "Usage:"],
  ])("exits with 2 for %j", async (args, message) => {
    inProject();
    expect(await cli(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  it("exits with 1 for a path that matches nothing", async () => {
    inProject();
    expect(await generate()).toMatchObject({ status: 1, stderr: expect.stringContaining("ddl matches no file") });
  });
});

describe("the config", () => {
  it("is found from a subfolder, with paths relative to itself", async () => {
    inProject({ "ddl/a.hql": ORDERS, ...config('tables: { "shop.*": { size: "small" } }') });
    process.chdir("ddl");
    await cli("generate");
    expect(filesIn("../schema")["shop.ts"]).toContain('size: "small"');
  });

  it.each([
    [
      'tabels: {}, tables: { "a.b": { size: "tiny" } }',
      /tabels is not an option.*\n.*tables\["a.b"\].size must be "small" or "large"/,
    ],
    ['jobs: "jobs"', /jobs must be a list/],
    ["version: 2", /later typed-hql/],
    ["out: missing", /typed-hql.config.ts could not be loaded: missing is not defined/],
    ['tables: { "shop.order": { size: "small" } }', /tables\["shop.order"\] matches no table/],
    ['exclude: ["tmp_*"]', /exclude has "tmp_\*", which matches no table/],
  ])("refuses %s", async (body, message) => {
    inProject({ "ddl/a.hql": ORDERS, ...config(body) });
    expect(await cli("generate")).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(existsSync("schema")).toBe(false);
  });

  it("needs a default export", async () => {
    inProject({ "typed-hql.config.ts": 'export const config = { out: "x" };' });
    expect((await cli("generate")).stderr).toContain("no default export");
  });
});

describe("init", () => {
  it("gives a project whose schema is up to date and whose job emits, and overwrites nothing", async () => {
    inProject({ "tsconfig.json": "{}" });
    expect((await cli("init")).status).toBe(0);
    expect((await cli("generate", "--check")).stdout).toBe("schema is up to date: 3 tables.\n");
    expect((await cli("emit", "--param", "day=2031-03-01")).stdout).toMatch(
      /INSERT OVERWRITE TABLE shop.city_revenue.*'2031-02-23'/s,
    );
    expect(statSync("tsconfig.json").size).toBe(2);
    expect(await cli("init")).toMatchObject({ status: 1, stderr: expect.stringContaining("overwrites nothing") });
  });
});

it.each([true, false])("shows progress only on a terminal (%s), late in a run, and clears it", (isTTY) => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const written: string[] = [];
  const stream = { isTTY, write: (text: string) => written.push(text) };
  const terminal = new StreamTerminal(stream, stream);
  terminal.progress("early");
  now.mockReturnValue(1000);
  terminal.progress("late");
  terminal.out("done");
  now.mockRestore();
  expect(written.join("")).toBe(isTTY ? "\r\x1b[Klate\r\x1b[Kdone\n" : "done\n");
});
