// The built package, as a user gets it: packed, installed outside the checkout, and run from there.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/compiler.js";

const project = mkdtempSync(join(tmpdir(), "typed-hql-user-"));

function run(command: string, ...args: string[]): string {
  try {
    return execFileSync(command, args, { cwd: project, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${command} ${args.join(" ")}\n${error.stdout}${error.stderr}`);
  }
}

const CONSUMER = `
import { compile, fn, from, HqlError, job, type Query, type Row, type RowOf, t, table } from "typed-hql";
import type { Expr, Level, Param, Select } from "typed-hql";
import { connect } from "typed-hql/client";
import { generate } from "typed-hql/codegen";
import { startLocalHive } from "typed-hql/testing";

export const orders = table("shop.orders", { columns: { id: t.bigint, city: t.int }, partitionBy: { dt: t.day("yyyyMMdd") } });
export const cities = table("shop.cities", { columns: { id: t.int.notNull(), name: t.string }, size: "small" });
export const today = orders.partition({ dt: "20310301" }).as("o");
export const withCity = <S extends { o: RowOf<typeof orders> }>(query: Query<S>) =>
  query.leftMapJoin(cities.as("c"), ({ o, c }) => o.city.eq(c.id));
export const grouped = withCity(from(today)).whereNotNull(({ o }) => o.id).groupBy(({ c }) => ({ name: c.name }));
export const counts = grouped.aggregate(({ o }) => ({ n: fn.count(), top: fn.max(o.id) }));
export const sorted = counts.orderBy((r) => r.n.desc());
export const daily = job({ day: t.day("yyyyMMdd") }, () => [counts]);
export const row: Row<typeof counts> = { name: null, n: 1n, top: 2n };
export const rows = async (): Promise<Row<typeof counts>[]> => (await connect({ url: "" })).query(counts);
export const inferred = async () => (await connect({ url: "" })).query(counts);
export const ranked = <R extends { n: Expr<"bigint"> }>(query: Select<R>) =>
  query.select((r) => ({ ...r, place: fn.rank().over({ orderBy: [r.n.desc()] }) }));
export const share = <L extends Level>(a: Expr<"bigint", null, L>, b: Expr<"bigint", null, L>) => fn.coalesce(a.div(b), 0);
export const shares = grouped.aggregate(({ o }) => ({ known: share(fn.count(o.city), fn.count()) }));
export const perCity = <S extends { o: RowOf<typeof orders> }>(query: Query<S>) =>
  query.groupBy(({ o }) => ({ city: o.city })).aggregate(({ o }) => ({ total: fn.sum(o.id) }));
export const on = (day: Param<"day(yyyyMMdd)">) => from(orders.partition({ dt: day }));
export const local = async () => (await startLocalHive()).load(cities, [{ id: 1, name: "Oslo" }]);

// An error from another entry point is still the root's HqlError.
generate({ ddl: ["missing"], out: "none" }).catch((error) => console.log(compile(daily).reads.join(), error instanceof HqlError));
`;

beforeAll(() => {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const [{ filename }] = JSON.parse(run("npm", "pack", "--ignore-scripts", "--json", ROOT).replace(/^[^[]*/, ""));
  run("npm", "install", filename, "ts-oldest@npm:typescript@5.9", "ts-newest@npm:typescript@latest", "@types/node@20");
  for (const name of ["consumer.mts", "consumer.cts"]) writeFileSync(join(project, name), CONSUMER);
});

afterAll(() => rmSync(project, { recursive: true }));

const tsc = (version: string, ...args: string[]) => run("node", `node_modules/ts-${version}/bin/tsc`, ...args);

test("the example goes from DDL to a schema, through the compiler, to HQL", () => {
  for (const name of ["ddl", "jobs", "typed-hql.config.ts", "tsconfig.json"]) {
    cpSync(join(ROOT, "examples", name), join(project, name), { recursive: true });
  }
  run("npx", "typed-hql", "generate");
  tsc("newest", "-p", ".");
  const script = run("npx", "typed-hql", "emit", "jobs/order-lines.ts", "--param", "day=2031-03-01");
  expect(script).toContain("INSERT OVERWRITE TABLE dwd.order_lines PARTITION (dt = '2031-03-01')");
  expect(JSON.parse(run("npx", "typed-hql", "review", "--format", "json")).findings).toEqual([]);
});

test.each([
  ["oldest", "node16", "node16"],
  ["oldest", "preserve", "bundler"],
  ["newest", "node16", "node16"],
  ["newest", "preserve", "bundler"],
])("the %s TypeScript takes it, with declarations, as %s under %s resolution", (version, module, moduleResolution) => {
  const files = module === "node16" ? ["consumer.mts", "consumer.cts"] : ["consumer.mts"];
  const compilerOptions = {
    module,
    moduleResolution,
    target: "es2022",
    strict: true,
    declaration: true,
    types: ["node"],
    outDir: "out",
  };
  writeFileSync(join(project, "consumer.json"), JSON.stringify({ compilerOptions, files }));
  tsc(version, "-p", "consumer.json");
  for (const file of files)
    expect(run("node", `out/${file.replace("ts", "js")}`)).toBe("shop.orders,shop.cities true\n");
});
