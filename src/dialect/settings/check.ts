// Judges any SET against all of Hive's keys. The list is long, so the root entry does not import this.

import type { DialectName } from "../dialects.js";
import { HIVE_KEYS } from "./hive-keys.js";
import { typedSetting } from "./typed.js";
import { kindProblem, type ValueKind } from "./values.js";

type Kinds = Map<DialectName, ValueKind>;

let known: Map<string, Kinds> | undefined;

function readKeys(): Map<string, Kinds> {
  const keys = new Map<string, Kinds>();
  for (const entry of HIVE_KEYS.split(";")) {
    const [versions = "", kind = "", ...names] = entry.trim().split(/\s+/);
    let words: string[] = [];
    for (const name of names) {
      const shared = name.search(/[^.]/);
      words = [...words.slice(0, shared), ...name.slice(shared).split(".")];
      const key = `hive.${words.join(".")}`;
      const kinds: Kinds = keys.get(key) ?? new Map();
      const takes = kind.includes("|") ? kind.split("|").filter(Boolean) : (kind as ValueKind);
      for (const version of versions) kinds.set(`hive${version}` as DialectName, takes);
      keys.set(key, kinds);
    }
  }
  return keys;
}

/** By Hive version, what a key takes; `undefined` if no version has the key. */
export function hiveKinds(key: string): ReadonlyMap<DialectName, ValueKind> | undefined {
  known ??= readKeys();
  return known.get(key);
}

/**
 * Why `SET key=value` is invalid on a dialect or, given none, on every Hive; `undefined` if it is fine. A value that
 * holds a variable is taken on trust, and so is a key outside `hive.` that is not a typed one.
 */
export function settingProblem(key: string, value: string, dialect?: DialectName): string | undefined {
  const text = value.trim();
  const typed = typedSetting(key)?.kind;
  let kinds: ValueKind[] = typed === undefined ? [] : [typed];
  if (key.startsWith("hive.") && !key.includes("${") && dialect !== "spark") {
    const versions = hiveKinds(key);
    if (versions === undefined) return `No version of Hive has the setting ${key}, so the SET fails.`;
    if (dialect !== undefined && !versions.has(dialect)) {
      return `${dialect} has no setting ${key}, so the SET fails. It exists in ${[...versions.keys()].sort().join(", ")}.`;
    }
    // Hive itself takes any text for some keys, and then reads all but one word as the default.
    kinds = [...versions].flatMap(([name, kind]) =>
      (dialect ?? name) === name ? [kind === "text" ? (typed ?? kind) : kind] : [],
    );
  }
  if (text.includes("${")) return undefined;
  const problems = kinds.map((kind) => kindProblem(key, text, kind));
  return problems.includes(undefined) ? undefined : problems[0];
}
