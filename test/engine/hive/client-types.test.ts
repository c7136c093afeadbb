// What only Hive has, and what Hive cannot send.

import { from, pick, t, table } from "typed-hql";
import { expect, test } from "vitest";
import { dialect, testHive } from "../support/hive.js";

const hive = await testHive();
await hive.load(table("one", { columns: { n: t.int } }), [{ n: 1 }]);
let views = 0;

async function read(type, expression) {
  const name = `v${views++}`;
  await hive.execute(`CREATE VIEW ${name} AS SELECT ${expression} AS c FROM one`);
  const rows = await hive.query(from(table(name, { columns: { c: type } }).as("v")).select(({ v }) => pick(v, "c")));
  return rows[0].c;
}

test("a uniontype", async () => {
  const type = t.uniontype(t.bigint, t.string);
  expect(await read(type, "create_union(0, 9223372036854775807L, 'a')")).toEqual({ tag: 0, value: 2n ** 63n - 1n });
  expect(await read(type, "create_union(1, 1L, 'a\\042}')")).toEqual({ tag: 1, value: 'a"}' });
});

test("a timestamp with a zone, where there is one", async () => {
  const reading = read(t.timestamptz, "CAST('2031-03-01 13:00:00 Europe/Paris' AS timestamp with local time zone)");
  if (dialect === "hive2") await expect(reading).rejects.toMatchObject({ kind: "statement" });
  else expect(await reading).toBe("2031-03-01 12:00:00 UTC");
});

test("arrays three deep", async () => {
  expect(await read(t.array(t.array(t.array(t.string))), "array(array(array('')), array(array('a', 'b')))")).toEqual([
    [[""]],
    [["a", "b"]],
  ]);
});

test("members past the limit are an error only where they may have been damaged", async () => {
  const long = table("long_lists", {
    columns: { id: t.int, blobs: t.array(t.binary), lists: t.array(t.array(t.int)) },
  });
  const [blobs, lists] = [Array(256).fill(Uint8Array.of(255)), Array(256).fill([null])];
  await hive.load(long, [
    { id: 1, blobs, lists: [...lists, [1]] },
    { id: 2, blobs: [...blobs, Uint8Array.of(1)], lists: [...lists, null] },
  ]);
  const row = (id, ...names) =>
    hive.query(
      from(long.as("l"))
        .where(({ l }) => l.id.eq(id))
        .select(({ l }) => pick(l, ...names)),
    );
  expect(await row(1, "blobs", "lists")).toEqual([{ blobs, lists: [...lists, [1]] }]);
  await expect(row(2, "blobs")).rejects.toThrow(/blobs has a collection of 257 members.*lateral view/);
  await expect(row(2, "lists")).rejects.toThrow(/lists has a collection of 257 members/);
});
