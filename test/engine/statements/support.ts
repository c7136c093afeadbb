import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { allColumns, from } from "typed-hql";
import { afterAll, expect } from "vitest";
import { dialect } from "../support/hive.js";
import { sorted } from "../support/rows.js";

/** A folder that the engine, which is on this machine, can read and write. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "typed-hql-files-"));
  afterAll(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** The text of each data file in a directory. */
export async function filesIn(directory: string) {
  const names = (await readdir(directory)).filter((name) => !/^[._]/.test(name));
  return Promise.all(names.map((name) => readFile(join(directory, name), "utf8")));
}

/** Checks all of a table, so that a write to another partition shows too. */
export async function expectRows(hive, table, expected: object[]) {
  const all = from(table.allPartitions("a test").as("x")).select(({ x }) => allColumns(x, "a test"));
  expect(sorted(await hive.query(all))).toEqual(sorted(expected));
}

export async function beStrict(hive) {
  if (dialect !== "spark") await hive.execute("SET hive.mapred.mode=strict");
}

/** Seeded choices. */
export function chooser(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return { below, oneOf: <T>(...items: T[]) => items[below(items.length)] as T };
}
