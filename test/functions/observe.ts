// Runs a suite's cases on an engine, and writes what it gives as the lines of the expected table.

import type { LocalHive } from "typed-hql/testing";
import { tableOf } from "./cases/suite.js";
import { type AnySuite, queryOf } from "./queries.js";

export function show(value: unknown): string {
  if (value === null) return "NULL";
  if (typeof value === "string") return JSON.stringify(value);
  // Engines differ in the last digits of a double, and in the sign of a zero.
  if (typeof value === "number") return String(Number(value.toPrecision(12)));
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString("hex")}`;
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  const entries = value instanceof Map ? [...value].sort() : Object.entries(value);
  return `{${entries.map(([key, member]) => `${key}: ${show(member)}`).join(", ")}}`;
}

export async function load(hive: LocalHive, suite: AnySuite): Promise<void> {
  const names = Object.keys(suite.columns);
  const rows = [names.map(() => null), ...suite.rows].map((row, id) => ({
    id,
    ...Object.fromEntries(names.map((name, i) => [name, row[i]])),
  }));
  await hive.load(tableOf(suite, true), rows as never);
}

/** By case, its value in each row or group. The NULL row comes first. */
export async function valuesOf(hive: LocalHive, suite: AnySuite, names: readonly string[], nullable: boolean) {
  const rows = (await hive.query(queryOf(suite, names, nullable) as never)) as Record<string, unknown>[];
  rows.sort((a, b) => Number(a.id) - Number(b.id));
  const shown = (name: string, value: unknown) =>
    value !== null && suite.varying.includes(name) ? "some" : show(value);
  return new Map(names.map((name) => [name, rows.map((row) => shown(name, row[name]))]));
}

/** By case, the type that the engine gives it. Only a view's description has the members of nested types. */
export async function typesOf(hive: LocalHive, suite: AnySuite, names: readonly string[]) {
  const hql = queryOf(suite, names, true).toHql({ dialect: hive.dialect, databases: hive.databases });
  await hive.execute(`CREATE OR REPLACE VIEW described AS ${hql}`);
  const { rows } = await hive.execute("DESCRIBE described");
  return new Map(rows.map((row) => [String(row.col_name), String(row.data_type)]));
}
