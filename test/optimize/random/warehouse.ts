// Tiny tables of one shape, so that any source can stand where any other does. They are full of NULLs and repeats.

import { t, table } from "../../../src/index.js";
import { dice } from "./dice.js";

const columns = { k: t.int, j: t.int, v: t.bigint, s: t.string };

export const plain = table("plain", { columns });
export const other = table("other", { columns: { ...columns, k: t.int.notNull(), v: t.decimal(6, 2) } });
export const skewed = table("skewed", { columns, hotKeys: { k: [1, null] }, junkKeys: { j: [null], s: [""] } });
export const tiny = table("tiny", { columns, size: "small" });
export const vacant = table("vacant", { columns });

export const targets = ["first", "second", "third"].map((name) => table(`${name}_target`, { columns }));

function rows(seed, count, change = (row) => row) {
  const { pick } = dice(seed);
  const made = Array.from({ length: count }, () =>
    change({
      k: pick([0, 1, 1, 1, 2, 3, null]),
      j: pick([0, 1, 2, 3, 4, null, null]),
      v: pick([0n, 1n, 2n, 2n, 5n, -3n, null]),
      s: pick(["a", "a", "b", "ab", "", null]),
    }),
  );
  return [...made, made[0]];
}

export const contents = new Map([
  [plain, rows(1, 11)],
  [other, rows(2, 7, (row) => ({ ...row, k: row.k ?? 4, v: row.v === null ? null : `${row.v}.50` }))],
  [skewed, rows(3, 11)],
  [tiny, rows(4, 4)],
  [vacant, []],
]);
