// The variable that stands for a `.latestPartition`. Lookups with one name get one value, so others must not share it.

import { calendarOf } from "../schema/hive-type.js";
import { variableName } from "./constants.js";
import type { Expression, PartitionLookup } from "./expression.js";
import type { PartitionBound, PartitionFilter } from "./query.js";
import { visitExpression } from "./traverse.js";

type Word = string | Expression;

function boundWords({ key, values, from, to }: PartitionBound): Word[] {
  return [...(values ? [key.name, ...values] : []), ...(from ? ["from", from] : []), ...(to ? ["to", to] : [])];
}

function filterWords(filter: PartitionFilter): Word[] {
  if (filter.kind === "span") return ["from", filter.first, "to", filter.last];
  return filter.alternatives.flatMap((bounds, i) => [...(i === 0 ? [] : ["or"]), ...bounds.flatMap(boundWords)]);
}

/** The texts in a word. A day loses nothing with its separators, so it is left out. */
function textsIn(word: Word): string[] {
  if (typeof word === "string") return [word];
  const texts: string[] = [];
  visitExpression(word, (node) => {
    if (node.kind === "literal" && typeof node.value === "string" && calendarOf(node.type) === undefined)
      texts.push(node.value);
  });
  return texts;
}

/** FNV-1a. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** `dim_users_latest_dt_to_day`. Where a value has characters that a name cannot hold, a digest follows. */
export function lookupName({ table, key, filters }: PartitionLookup): string {
  const database = table.database?.replace(/\W/g, "_");
  const words = [...(database ? [database] : []), table.name, "latest", key.name, ...filters.flatMap(filterWords)];
  const name = words
    .map((word) => (typeof word === "string" ? word.replace(/\W/g, "_") : variableName(word)))
    .join("_");
  const texts = words.flatMap(textsIn);
  return texts.some((text) => /\W/.test(text)) ? `${name}_${digest(JSON.stringify(texts))}` : name;
}
