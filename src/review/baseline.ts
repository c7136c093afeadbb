// The findings that a project has accepted, so that only new ones fail.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { HqlError } from "../schema/error.js";
import { shownPath } from "./files.js";
import { groupBy } from "./findings.js";
import type { Finding } from "./report.js";

export const BASELINE_FILE = "typed-hql.baseline.json";

/** A finding is known by its line's text, not by its number or its message, so edits elsewhere do not revive it. */
interface Entry {
  /** Relative to the baseline. */
  readonly file: string;
  readonly rule: string;
  readonly code: string;
  readonly count: number;
}

type Known = Pick<Entry, "file" | "rule" | "code">;

export function fingerprint({ file, rule, code }: Known): string {
  return JSON.stringify([file, rule, code.replace(/\s+/g, "").toLowerCase()]);
}

/** The findings that are not among the known ones. Each known one excuses as many as its count, and no more. */
export function newFindings(findings: readonly Finding[], known: readonly (Known & { count?: number })[]): Finding[] {
  const left = new Map<string, number>();
  for (const entry of known) left.set(fingerprint(entry), (left.get(fingerprint(entry)) ?? 0) + (entry.count ?? 1));
  return findings.filter((finding) => {
    const key = fingerprint(finding);
    const count = left.get(key) ?? 0;
    if (finding.blocking || count === 0) return true;
    left.set(key, count - 1);
    return false;
  });
}

function isEntry(value: unknown): value is Entry {
  const { file, rule, code, count } = Object(value) as Record<string, unknown>;
  return [file, rule, code].every((each) => typeof each === "string") && Number.isInteger(count) && Number(count) > 0;
}

/** The entries, with their files as reports show them. */
export function readBaseline(path: string): Entry[] {
  const refuse = (problem: string): HqlError => new HqlError(`The baseline ${path} ${problem}`);
  if (!existsSync(path)) throw refuse("does not exist. Write it with --update-baseline.");
  let stored: { version?: unknown; findings?: unknown };
  try {
    stored = Object(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    throw refuse(`is not JSON: ${(error as Error).message}. Mend it, or delete it and use --update-baseline.`);
  }
  const { version, findings } = stored;
  if (typeof version === "number" && version > 1) throw refuse(`has version ${version}, and needs a later typed-hql.`);
  if (version !== 1 || !Array.isArray(findings) || !findings.every(isEntry))
    throw refuse("is not in the form that --update-baseline writes. Name another file, or delete it.");
  return findings.map((entry) => ({ ...entry, file: shownPath(resolve(dirname(path), entry.file)) }));
}

/** Accepts these findings. Entries for files that still exist and were not reviewed this time are kept. */
export function writeBaseline(path: string, findings: readonly Finding[], reviewed: ReadonlySet<string>): void {
  const accepted = findings.filter(({ blocking }) => !blocking);
  const seen = new Set([...reviewed, ...findings.map(({ file }) => file)]);
  const kept = (existsSync(path) ? readBaseline(path) : []).filter(({ file }) => !seen.has(file) && existsSync(file));
  const fresh = Array.from(groupBy(accepted, fingerprint).values(), (group) => ({
    ...(group[0] as Finding),
    count: group.length,
  }));
  const lines = [...kept, ...fresh]
    .map(({ file, rule, code, count }) => JSON.stringify({ file: shownPath(file, dirname(path)), rule, code, count }))
    .sort();
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(
    draft,
    `{\n  "version": 1,\n  "findings": [${lines.map((line) => `\n    ${line}`).join(",")}\n  ]\n}\n`,
  );
  renameSync(draft, path);
}
