import { describe, expect, test, vi } from "vitest";
import { rowPrinter } from "../../src/cli/run-output.js";
import { cli, inProject } from "../cli/run.js";
import { closedPort, mockServer } from "./mock-server.js";

const JOB = `
import { from, job, pick, t, table } from "typed-hql";
const day = t.day("yyyy-MM-dd");
const people = table("db.people", { columns: { id: t.bigint, name: t.string } });
const copy = table("db.copy", { columns: { id: t.bigint, name: t.string }, partitionBy: { dt: day } });
const all = from(people).select(({ people }) => pick(people, "id", "name"));
export const daily = job({ day }, ({ day }) => [all.insertOverwrite(copy, { dt: day }), all]);
`;
const COLUMNS = [
  ["id", "BIGINT"],
  ["name", "STRING"],
];
const people = (rows) => (hql) => (hql.startsWith("SELECT") ? { columns: COLUMNS, rows } : {});

async function run(answer, ...args) {
  const server = await mockServer({ answer });
  inProject({ "job.ts": JOB });
  return { server, ...(await cli("run", "job.ts", "--url", server.url, "--param", "day=2031-03-01", ...args)) };
}

test.each([
  ["table", 'id  name\n--  ------\n 1  a,"b\\n\n22  NULL\n'],
  ["csv", 'id,name\n1,"a,""b\n"\n22,\n'],
  ["jsonl", '{"id":"1","name":"a,\\"b\\n"}\n{"id":"22","name":null}\n'],
])("prints rows as %s, and progress apart", async (format, expected) => {
  const { status, stdout, stderr, server } = await run(
    people([
      [1, 'a,"b\n'],
      [22, null],
    ]),
    "--format",
    format,
  );
  expect([status, stdout, server.sessions.size]).toEqual([0, expected, 0]);
  expect(stderr).toMatch(
    /^\[1\/2\] INSERT OVERWRITE TABLE db.copy .*: [\d.]+ s\n\[2\/2\] SELECT .*: 2 rows in .*\nRan daily: 2 statements/,
  );
});

test("an empty result keeps its header", async () => {
  expect((await run(people([]), "--format", "csv")).stdout).toBe("id,name\n");
});

test("--database and --set reach the server", async () => {
  const { server } = await run(people([]), "--database", "db=db_test", "--set", "tez.queue.name=etl");
  expect(server.statements[0]).toMatchObject({
    hql: expect.stringContaining("db_test.copy"),
    settings: { "tez.queue.name": "etl" },
  });
});

test("--dry-run prints the script and runs nothing, with or without a server", async () => {
  const { status, stdout, server } = await run(people([]), "--dry-run");
  expect([status, server.statements]).toEqual([0, []]);
  expect(stdout).toContain("INSERT OVERWRITE TABLE db.copy PARTITION (dt = '2031-03-01')");
  expect((await cli("run", "job.ts", "--param", "day=2031-03-01", "--dry-run")).stdout).toBe(stdout);
});

test("a failure gives status 1, the server's message and no stack", async () => {
  const { status, stderr } = await run((hql) => (hql.startsWith("SELECT") ? { fail: "Out of memory" } : {}));
  expect(status).toBe(1);
  expect(stderr).toMatch(/error: Statement 2 of 2 failed \(SELECT .*\): Out of memory\nStatement 1 had finished.\n$/);
});

test("Ctrl-C cancels on the server", async () => {
  const server = await mockServer({ answer: () => ({ hang: true }) });
  inProject({ "job.ts": JOB });
  const others = process.rawListeners("SIGINT");
  const running = cli("run", "job.ts", "--url", server.url, "--param", "day=2031-03-01");
  await vi.waitFor(() => expect([...server.operations.values()][0].wake).toBeDefined(), 60_000);
  process.rawListeners("SIGINT").find((listener) => !others.includes(listener))("SIGINT");
  expect(await running).toMatchObject({ status: 1, stderr: expect.stringContaining("Cancelled by SIGINT") });
  expect([server.cancelled.length, server.statements.length, server.sessions.size]).toEqual([1, 1, 0]);
});

test("wrong usage gives status 2", async () => {
  inProject({ "job.ts": `${JOB}\nexport const other = job({}, () => [all]);` });
  expect(await cli("run", "job.ts")).toMatchObject({ status: 2, stderr: expect.stringContaining("give --url") });
  expect(await cli("run", "job.ts", "--dry-run")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--job: daily, other"),
  });
  expect((await cli("run", "job.ts", "--dry-run", "--job", "other")).status).toBe(0);
  expect((await cli("run", "job.ts", "--dry-run", "--timeout", "soon")).status).toBe(2);
});

test("a password in the URL is not printed", async () => {
  inProject({ "job.ts": JOB });
  const { status, stderr } = await cli(
    "run",
    "job.ts",
    "--url",
    `jdbc:hive2://127.0.0.1:${await closedPort()}/;password=hunter2hunter2`,
  );
  expect([status, stderr.includes("Cannot connect"), stderr.includes("hunter2")]).toEqual([1, true, false]);
});

describe("values stay values", () => {
  const lines = (format, values, guard = true) =>
    rowPrinter(format, [{ name: "v", type: { kind: "string" } }], guard)(values.map((v) => ({ v })));

  test("CSV guards formulas but not numbers, and tells empty from NULL", () => {
    expect(lines("csv", ["=1+1", "@x", "-1+1", "-1.50", -2, "", null])).toEqual([
      "v",
      "'=1+1",
      "'@x",
      "'-1+1",
      "-1.50",
      "-2",
      '""',
      "",
    ]);
    expect(lines("csv", ["=1+1"], false)).toEqual(["v", "=1+1"]);
  });

  test("a table shows terminal escapes as text", () => {
    expect(lines("table", ["\x1b[2J"])[2]).toBe("\\u001b[2J");
  });

  test("JSON Lines loses nothing", () => {
    const value = [2n ** 63n - 1n, Number.NaN, -0, Uint8Array.of(255), new Map([[1, { ["__proto__"]: true }]])];
    expect(lines("jsonl", [value])).toEqual(['{"v":["9223372036854775807","NaN",-0,"/w==",{"1":{"__proto__":true}}]}']);
  });
});
