import { describe, expect, test } from "vitest";
import { t } from "../../src/schema/column-type.js";
import { dialect, testHive } from "./support/hive.js";

const table = (name, { columns, partitionBy = {}, storage }) => {
  const list = (types, nullable) =>
    Object.entries(types).map(([name, type]) => ({ name, type: type.hiveType, nullable }));
  return {
    definition: { database: "lab", name, columns: list(columns, true), partitions: list(partitionBy, false), storage },
  };
};
const hive = await testHive();

describe("load", () => {
  test("keeps scalars exactly", async () => {
    const columns = {
      id: t.int,
      yes: t.boolean,
      big: t.bigint,
      real: t.double,
      money: t.decimal(38, 10),
      text: t.string,
      bytes: t.binary,
      day: t.date,
      at: t.timestamp,
    };
    const at = dialect === "spark" ? "2031-03-01 12:00:00.123456" : "2031-03-01 12:00:00.123456789";
    const rows = [
      {
        id: 1,
        yes: false,
        big: 2n ** 63n - 1n,
        real: Number.NaN,
        money: `${"9".repeat(28)}.${"9".repeat(10)}`,
        text: "\0'\"\\\n\r\x01${env:HOME};--😀\uffff",
        bytes: new Uint8Array([0, 255, 10]),
        day: "2032-02-29",
        at,
      },
      {
        id: 2,
        yes: true,
        big: -(2n ** 63n),
        real: -Infinity,
        money: "-0.0000000001",
        text: "",
        bytes: new Uint8Array(),
        day: "1900-01-01",
        at: "1960-01-01 00:00:00.5",
      },
      { id: 3, yes: null, big: null, real: -0, money: null, text: "\\N", bytes: null, day: null, at: null },
    ];
    await hive.load(table("scalars", { columns }), rows);
    const names = Object.keys(columns).map((name) => `\`${name}\``);
    expect((await hive.execute(`SELECT ${names} FROM ${hive.database("lab")}.scalars`)).rows).toEqual(rows);
  });

  test("fills partitions and nested columns", async () => {
    const columns = {
      tags: t.array(t.string),
      by: t.map(t.int, t.struct({ userId: t.decimal(5, 2), code: t.varchar(3) })),
    };
    await hive.load(table("nested", { columns, partitionBy: { part: t.string } }), [
      { tags: ["", null], by: new Map([[7, { userId: "1.25", code: "abc" }]]), part: "a/b=%" },
      { tags: [], part: "é" },
    ]);
    const { rows } = await hive.execute(
      `SELECT size(tags) n, \`by\`[7].userId u, part FROM ${hive.database("lab")}.nested ORDER BY n`,
    );
    expect(rows).toEqual([
      { n: 0, u: null, part: "é" },
      { n: 2, u: "1.25", part: "a/b=%" },
    ]);
  });
});
