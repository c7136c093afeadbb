import { existsSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { cli, filesIn, inProject, writeFiles } from "./run.js";

const PROJECT = {
  "ddl/shop.sql": "CREATE TABLE shop.orders (id BIGINT, city STRING) PARTITIONED BY (dt STRING);",
  "etl/daily/cities.hql": "SELECT DISTINCT city FROM shop.orders WHERE dt = '${day}'",
  "etl/all.sql": "SELECT * FROM ${source}",
};
const IMPORT = ["import", "etl", "--ddl", "ddl", "--out", "jobs", "--var", "source=shop.orders"];

it("writes jobs that emit, and their schema", async () => {
  inProject(PROJECT);
  expect(await cli(...IMPORT)).toEqual({
    status: 0,
    stderr: "",
    stdout: "Imported 2 files into jobs, with 2 waivers that `typed-hql review` lists.\n",
  });
  expect(Object.keys(filesIn("jobs/schema"))).toEqual(["index.ts", "shop.ts"]);
  expect((await cli("emit", "jobs/daily/cities.ts", "--param", "day=2031-03-01")).stdout).toContain(
    "dt = '2031-03-01'",
  );
  expect((await cli(...IMPORT)).status).toBe(0);
});

it("never overwrites a job that differs", async () => {
  inProject({ ...PROJECT, "jobs/all.ts": "// mine" });
  const { status, stderr } = await cli(...IMPORT);
  expect(status).toBe(1);
  expect(stderr).toContain("jobs/all.ts exists");
  expect(readFileSync("jobs/all.ts", "utf8")).toBe("// mine");
  expect(existsSync("jobs/daily/cities.ts")).toBe(true);
});

it("imports a file whole or not at all, and says where it stopped", async () => {
  inProject({ ...PROJECT, "etl/all.sql": "SELECT 1;\nSELECT town FROM shop.orders" });
  const { status, stderr } = await cli(...IMPORT);
  expect(status).toBe(1);
  expect(stderr).toContain("etl/all.sql:2:8: error: There is no column town in orders.");
  expect(existsSync("jobs/all.ts")).toBe(false);
});

it("keeps the tables that earlier jobs read", async () => {
  inProject(PROJECT);
  await cli(...IMPORT);
  writeFiles({ "other.sql": "CREATE TABLE t (a INT)", "t.hql": "SELECT a FROM t" });
  const { status, stderr } = await cli("import", "t.hql", "--ddl", "other.sql", "--out", "jobs");
  expect(status).toBe(1);
  expect(stderr).toContain("holds the table shop.orders, which this DDL lacks");
  expect(existsSync("jobs/t.ts")).toBe(false);
});

it("reads the project's own schema, with its days, when the config has one", async () => {
  const config = { ddl: ["ddl"], out: "schema", tables: { "shop.*": { days: { dt: "yyyyMMdd" } } } };
  inProject({ ...PROJECT, "typed-hql.config.ts": `export default ${JSON.stringify(config)};` });
  expect((await cli("import", "etl/daily", "--out", "jobs")).status).toBe(0);
  expect(filesIn("jobs")["cities.ts"]).toMatch(/"\.\.\/schema\/index\.js".*day: t\.day\("yyyyMMdd"\)/s);
  expect((await cli("generate", "--check")).status).toBe(0);
});

it("needs DDL", async () => {
  inProject(PROJECT);
  expect((await cli("import", "etl", "--out", "jobs")).status).toBe(2);
});
