import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { cli, writeFiles } from "../cli/run.js";
import { inShop, reviewed } from "./project.js";

function git(...args: string[]) {
  execFileSync(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
    { stdio: "pipe" },
  );
}

function commit() {
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "commit");
}

const everyFile = () =>
  globSync("**", { dot: true })
    .sort()
    .map((file) => [file, readFileSync(file, "base64")]);

const jobOver = (source: string, column: string) => `import { from, job, t } from "typed-hql";
import * as shop from "../schema.js";
export default job({ day: t.day("yyyy-MM-dd") }, ({ day }) => [
  from(shop.${source}.as("s")).select(({ s }) => ({ id: s.${column} })).insertOverwrite(shop.ids, { dt: day }),
]);
`;

test("--base shows the diff, new full scans and waivers, and what a schema change touches", async () => {
  const oneDay = (table: string) => `${table}.partition({ dt: day })`;
  inShop({
    "jobs/same.ts": jobOver(oneDay("more_ids"), "id"),
    "jobs/widened.ts": jobOver(oneDay("orders"), "order_id"),
    "jobs/affected.ts": jobOver(oneDay("lines"), "line_id"),
    "jobs/broken.ts": jobOver(oneDay("users"), "user_id"),
    "jobs/dropped.ts": jobOver(oneDay("orders"), "user_id"),
    "hql/old.hql": "SELECT line_id FROM shop.lines;\n",
  });
  commit();
  const schema = readFileSync("schema.ts", "utf8");
  writeFiles({
    "jobs/widened.ts": jobOver('orders.allPartitions("a backfill")', "order_id"),
    "schema.ts": schema
      .replace("qty: t.int", "qty: t.bigint")
      .replace("user_id: t.bigint, tier", "id: t.bigint, tier")
      .replace('["user_id"]', '["id"]'),
    "hql/new.hql": "SELECT qty FROM shop.lines;\n",
  });
  rmSync("jobs/dropped.ts");
  git("add", "hql");
  const before = everyFile();
  const { jobs, findings, summary, status } = await reviewed("--base", "main");

  expect(everyFile()).toEqual(before);
  expect(Object.fromEntries(jobs.map(({ name, change }) => [name, change]))).toEqual({
    "new.hql": expect.objectContaining({
      status: "added",
      diff: "+SELECT qty FROM shop.lines;",
      newFullScans: ["shop.lines"],
    }),
    widened: {
      status: "changed",
      diff: expect.stringMatching(/^-WHERE s\.dt = /m),
      newFullScans: ["shop.orders"],
      newWaivers: [expect.objectContaining({ reason: "a backfill", line: 4 })],
      schema: [],
    },
    affected: expect.objectContaining({ diff: "", schema: ["shop.lines: qty was int and is bigint"] }),
    broken: expect.objectContaining({ status: "broken" }),
    dropped: expect.objectContaining({ status: "removed" }),
  });
  expect(findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    "hql/new.hql partition-required",
    "jobs/broken.ts unknown-column",
  ]);
  expect(summary).toMatchObject({ unchangedJobs: 2, oldFindings: 1 });
  expect(status).toBe(1);
});

test("--base compares with where the branch began, from any folder, and follows a moved file", async () => {
  inShop({ "hql/a.hql": "SELECT id FROM shop.cities;\n", "hql/b.hql": "SELECT qty FROM shop.lines;\n" });
  commit();
  git("branch", "topic");
  writeFiles({ "hql/a.hql": "SELECT name FROM shop.cities;\n" });
  commit();
  git("switch", "topic");
  writeFiles({ "hql/moved/b.hql": "SELECT qty FROM shop.lines;\n" });
  rmSync("hql/b.hql");
  process.chdir("hql");
  expect(await reviewed(process.cwd(), "--base", "main")).toMatchObject({
    status: 0,
    jobs: [],
    summary: { unchangedJobs: 2 },
  });
});

test("--base takes a folder that the base lacks as new, and names a bad ref", async () => {
  inShop({ "a.hql": "SELECT id FROM shop.cities" });
  expect((await cli("review", "a.hql", "--base", "main")).stderr).toContain("inside a Git repository");
  commit();
  writeFiles({ "more/b.hql": "SELECT id FROM shop.cities" });
  expect((await reviewed("a.hql", "more", "--base", "HEAD")).jobs).toMatchObject([
    { name: "b.hql", change: { status: "added" } },
  ]);
  expect(await cli("review", "a.hql", "--base=--all")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no commit "--all"'),
  });
});
