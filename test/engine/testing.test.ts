import { existsSync, readFileSync } from "node:fs";
import { allColumns, fn, from, t, table } from "typed-hql";
import { connect } from "typed-hql/client";
import { describe, expect, test } from "vitest";
import { dialect, testHive } from "./support/hive.js";

const hive = await testHive();

const everything = (source) =>
  from(source.as("s"))
    .select(({ s }) => allColumns(s, "the test reads back all that it loaded"))
    .orderBy((row) => [row.id])
    .limit(100);

describe("load", () => {
  test("keeps every value exactly", async () => {
    const samples = table("lab.samples", {
      columns: {
        id: t.tinyint.notNull(),
        yes: t.boolean,
        big: t.bigint,
        single: t.float,
        real: t.double,
        money: t.decimal(38, 10),
        text: t.string,
        code: t.varchar(2),
        bytes: t.binary,
        day: t.date,
        at: t.timestamp,
        tags: t.array(t.string),
        by: t.map(t.int, t.struct({ price: t.decimal(5, 2), notes: t.array(t.string) })),
      },
      partitionBy: { part: t.string, n: t.int },
    });
    const rows = [
      {
        id: -128,
        yes: false,
        big: 2n ** 63n - 1n,
        single: 0.5,
        real: Number.NaN,
        money: `${"9".repeat(28)}.${"9".repeat(10)}`,
        text: "\0'\"\\\n\r\x01${env:HOME};--😀\uffff",
        code: dialect === "hive2" ? "é" : "中é",
        bytes: new Uint8Array([0, 255, 10]),
        day: "2032-02-29",
        at: dialect === "spark" ? "2031-03-01 12:00:00.123456" : "2031-03-01 12:00:00.123456789",
        tags: [""],
        by: new Map([
          [7, { price: "1.25", notes: ['"\n', null] }],
          [-1, null],
        ]),
        part: "a/b=%",
        n: -1,
      },
      {
        id: 2,
        yes: true,
        big: -(2n ** 63n),
        single: Number.NEGATIVE_INFINITY,
        real: -0,
        money: "-0.0000000001",
        text: "\\N",
        code: "",
        bytes: new Uint8Array(),
        day: "1900-01-01",
        at: "1960-01-01 00:00:00.5",
        tags: [],
        by: new Map(),
        part: "é",
        n: 0,
      },
    ];
    const sparse = { id: 3, part: "é", n: 0 };
    const nulls = Object.fromEntries(samples.definition.columns.map((column) => [column.name, null]));
    await hive.load(samples, [...rows, sparse]);
    expect(await hive.query(everything(samples.allPartitions("there are two")))).toEqual([
      ...rows,
      { ...nulls, ...sparse },
    ]);
  });

  test("replaces the rows, unless the new ones are refused", async () => {
    const notes = table("notes", { columns: { id: t.int } });
    const ids = from(notes).select(({ notes }) => ({ id: notes.id }));
    await Promise.all([hive.load(notes, [{ id: 1 }]), hive.load(notes, [{ id: 2 }])]);
    await expect(hive.load(notes, [{ id: 3 }, { id: 0.5 }])).rejects.toThrow("rows[1].id 0.5 is not a valid int");
    expect(await hive.query(ids)).toEqual([{ id: 2 }]);
    await hive.load(notes, []);
    expect(await hive.query(ids)).toEqual([]);
  });

  test("keeps a declared format, but never a declared location", async () => {
    const location = `/tmp/${hive.database("production")}`;
    const storage = { format: "textfile", external: true, location };
    const lines = table("lab.lines", { columns: { id: t.int }, storage });
    await hive.load(
      lines,
      Array.from({ length: 20_000 }, (_, id) => ({ id })),
    );
    const total = from(lines).aggregate(({ lines }) => ({ sum: fn.sum(lines.id) }));
    expect(await hive.query(total)).toEqual([{ sum: 199_990_000n }]);
    const { rows } = await hive.execute(`DESCRIBE FORMATTED ${hive.database("lab")}.lines`);
    expect(JSON.stringify(rows)).toContain("TextInputFormat");
    expect(existsSync(location)).toBe(false);
  });
});

test("gives each caller a warehouse of its own, and deletes it on close", async () => {
  const cities = table("lab.cities", { columns: { id: t.int } });
  const ids = from(cities).select(({ cities }) => ({ id: cities.id }));
  const other = await testHive();
  await other.load(cities, [{ id: 1 }]);
  await expect(hive.query(ids)).rejects.toThrow(/not (be )?found/);

  const service = await connect({ url: other.url, databases: other.databases });
  expect(service.dialect).toBe(dialect);
  expect(await service.query(ids).finally(service.close)).toEqual([{ id: 1 }]);

  await other.close();
  const names = (await hive.execute("SHOW DATABASES")).rows.flatMap(Object.values);
  expect(names).toContain(hive.database("default"));
  expect(names).not.toContain(other.database("lab"));
});

test("refuses a caller without the password", async () => {
  await expect(connect({ url: hive.url, password: "guess" })).rejects.toMatchObject({ kind: "authentication" });
});

test("the server listens on loopback alone", () => {
  const port = Number(/:(\d+)/.exec(hive.url)?.[1])
    .toString(16)
    .toUpperCase()
    .padStart(4, "0");
  const sockets = ["tcp", "tcp6"].map((name) => `/proc/net/${name}`).filter(existsSync);
  const listening = new RegExp(`(\\w+):${port} 0+:0000 0A`, "g");
  const addresses = sockets.flatMap((file) => [...readFileSync(file, "utf8").matchAll(listening)]);
  // 127.0.0.1, as the kernel prints it, perhaps inside an IPv6 address.
  expect(addresses.map(([, address]) => address.slice(-8))).toEqual(["0100007F"]);
});
