import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { from, t, table } from "typed-hql";
import { startLocalServer } from "typed-hql/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { testHive } from "../support/hive.js";

const reaches = (port) => {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
};

test("the server and its folder go when its owner is killed", async () => {
  const script = `
    import { createJiti } from "jiti";
    const { startLocalServer } = await createJiti(process.cwd() + "/").import("./src/testing/server.ts");
    console.log(JSON.stringify(await startLocalServer()));
    process.stdin.resume();`;
  const owner = spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void owner.kill("SIGKILL"));
  const [line] = await once(createInterface(owner.stdout), "line");
  const { port, folder } = JSON.parse(line);
  expect(await reaches(port)).toBe(true);
  expect(existsSync(folder)).toBe(true);

  owner.kill("SIGKILL");
  await vi.waitFor(async () => expect(await reaches(port)).toBe(false), 30_000);
  expect(existsSync(folder)).toBe(false);
});

test("a JVM that cannot start says why", async () => {
  await expect(startLocalServer({ javaOptions: ["-XX:+NoSuchFlag"] })).rejects.toThrow(
    /Hive 4.1.0 stopped while starting.*NoSuchFlag/s,
  );
});

test("plans with the cost-based optimizer and map joins, and runs on Tez when asked", async () => {
  const hive = await testHive();
  const ids = table("ids", { columns: { id: t.int } });
  await hive.load(ids, [{ id: 1 }, { id: 2 }]);
  const join = "SELECT count(*) AS n FROM ids a JOIN ids b ON a.id = b.id";
  const explain = async (kind) =>
    (await hive.execute(`EXPLAIN ${kind} ${join}`)).rows.flatMap(Object.values).join("\n");
  expect(await explain("CBO")).toContain("HiveJoin");
  expect(await explain("")).toContain("Map Join Operator");

  await hive.execute("SET hive.execution.engine=tez");
  expect(await explain("")).toContain("BROADCAST_EDGE");
  expect((await hive.execute(join)).rows).toEqual([{ n: 2n }]);
});

test("loads a zoned timestamp, which ORC could not give back", async () => {
  const hive = await testHive();
  const events = table("events", { columns: { at: t.timestamptz } });
  await hive.load(events, [{ at: "2031-03-01 12:00:00 Europe/Oslo" }]);
  const [row] = await hive.query(from(events).select(({ events }) => ({ at: events.at })));
  expect(row.at).toMatch(/^2031-03-01 11:00:00(\.0)? UTC$/);
});
