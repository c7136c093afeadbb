import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, filesIn, inProject, writeFiles } from "./run.js";

const jobFile = (
  exported: string,
  source = "orders.partition({ dt: day.minusDays(1) })",
) => `import { from, job, t, table } from "typed-hql";
const orders = table("shop.orders", { columns: { id: t.int }, partitionBy: { dt: t.day("yyyy-MM-dd") } });
const ids = table("shop.ids", { columns: { id: t.int } });
export ${exported} job({ day: t.day("yyyy-MM-dd") }, ({ day }) => [
  from(${source}).select(({ orders }) => ({ id: orders.id })).insertOverwrite(ids),
]);
`;

test("prints a script, with parameters bound or left to a scheduler", async () => {
  inProject({ "jobs/daily.ts": jobFile("const daily ="), "jobs/daily.test.ts": "throw new Error('a test');" });
  expect((await cli("emit", "jobs")).stdout).toContain("orders.dt = '${hivevar:day_minus_1_day}'");
  const bound = await cli("emit", "jobs", "--param", "day=2032-03-01", "--database", "shop=shop_test");
  expect(bound).toMatchObject({ status: 0, stderr: "" });
  expect(bound.stdout).toContain("FROM shop_test.orders AS orders\nWHERE orders.dt = '2032-02-29';");
  const variables = await cli("emit", "jobs", "--param", "day=2032-03-01", "--variables");
  expect(JSON.parse(variables.stdout)).toEqual({ day_minus_1_day: "2032-02-29" });
});

test("writes one script for each job, and --check shows drift", async () => {
  inProject({ "jobs/a.ts": jobFile("const daily ="), "jobs/back-fill.ts": jobFile("default") });
  expect((await cli("emit", "jobs", "--out", "hql", "--check")).status).toBe(1);
  expect(existsSync("hql")).toBe(false);
  expect((await cli("emit", "jobs", "--out", "hql")).status).toBe(0);
  expect(Object.keys(filesIn("hql"))).toEqual(["back-fill.hql", "daily.hql"]);
  expect((await cli("emit", "jobs", "--out", "hql", "--check")).status).toBe(0);
  const drift = await cli("emit", "jobs", "--out", "hql", "--check", "--param", "day=2031-03-01");
  expect(drift.status).toBe(1);
  expect(drift.stdout).toContain("+WHERE orders.dt = '2031-02-28';");
});

test("never overwrites a script that it did not write", async () => {
  inProject({ "jobs/a.ts": jobFile("const daily ="), "hql/daily.hql": "SELECT 1;" });
  expect((await cli("emit", "jobs", "--out", "hql")).stderr).toContain("did not write hql/daily.hql");
  expect(filesIn("hql")).toEqual({ "daily.hql": "SELECT 1;" });
});

test("reports every broken file with its line, and writes nothing", async () => {
  inProject({
    "jobs/a.ts": jobFile("const a =", "orders"),
    "jobs/b.ts": jobFile("const b ="),
    "jobs/c.ts": "throw 7;",
  });
  const { status, stderr } = await cli("emit", "jobs", "--out", "hql");
  expect(status).toBe(1);
  expect(stderr).toMatch(/jobs\/a\.ts:5:\d+: partition-required: shop\.orders/);
  expect(stderr).toContain("jobs/c.ts: 7");
  expect(existsSync("hql")).toBe(false);
});

test("refuses a wrong parameter, a wrong dialect and a folder with no job", async () => {
  inProject({ "jobs/a.ts": jobFile("const daily =") });
  expect((await cli("emit", "jobs", "--param", "dya=2031-03-01")).stderr).toContain("No job has a parameter dya");
  expect((await cli("emit", "jobs", "--param", "day=2031-02-30")).stderr).toContain("not a valid string (yyyy-MM-dd)");
  expect((await cli("emit", "jobs", "--dialect", "hive9")).status).toBe(2);
  writeFiles({ "lib/helper.ts": "export const n = 1;" });
  expect(await cli("emit", "lib")).toMatchObject({ status: 1, stderr: expect.stringContaining("No job is exported") });
});

test("--job picks one export", async () => {
  inProject({ "jobs/a.ts": jobFile("const a ="), "jobs/b.ts": jobFile("const b =") });
  const { stdout } = await cli("emit", "jobs", "--job", "b", "--param", "day=2031-03-01", "--variables");
  expect(JSON.parse(stdout)).toEqual({ day_minus_1_day: "2031-02-28" });
  expect((await cli("emit", "jobs", "--job", "c")).stderr).toContain('There is no job "c". The jobs: a, b.');
});

test.each([
  ["emit", "jobs/a.ts"],
  ["run", "jobs/a.ts", "--dry-run"],
])("%s refuses || on expressions, in an imported helper too, and allows it on plain values", async (...command) => {
  const project = (test: string) => ({
    "lib/wanted.ts": `import type { Expr } from "typed-hql";\nexport const wanted = (id: Expr<"int">) => ${test};`,
    "jobs/a.ts": `import { from, job, t, table } from "typed-hql";
import { wanted } from "../lib/wanted.js";
const ids = table("shop.ids", { columns: { id: t.int } });
export const a = job({}, () => [from(ids).where(({ ids }) => wanted(ids.id)).select(({ ids }) => ({ id: ids.id }))]);`,
  });
  inProject(project("id.eq(1) || id.eq(2)"));
  const refused = await cli(...command);
  expect(refused).toMatchObject({ status: 1, stdout: "" });
  expect(refused.stderr).toMatch(/lib\/wanted\.ts:2:\d+: js-operator: .* Use \.or\(\)/);
  inProject(project("id.eq(Number.NaN || 2)"));
  expect(await cli(...command)).toMatchObject({ status: 0, stdout: expect.stringContaining("ids.id = 2") });
});
