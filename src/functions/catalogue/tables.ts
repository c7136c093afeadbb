import type { Expression } from "../../plan/expression.js";
import { describe } from "../../plan/operators.js";
import { ruleError } from "../../plan/rules.js";
import { HqlError } from "../../schema/error.js";
import { type HiveType, INT, STRING } from "../../schema/hive-type.js";
import { irregular, type Resolved } from "../entry.js";
import { keyOf, memberOf } from "../results.js";
import { literalOf } from "../spellings.js";
import { united } from "./conditionals.js";

function giving(args: readonly Expression[], columns: readonly (readonly [string, HiveType])[]): Resolved {
  return { args, type: { kind: "struct", fields: columns.map(([name, type]) => ({ name, type })) }, nullable: false };
}

function explode(args: readonly Expression[]): Resolved {
  const { type } = args[0] as Expression;
  if (type.kind === "array") return giving(args, [["col", type.element]]);
  return giving(args, [
    ["key", keyOf(type)],
    ["value", memberOf(type)],
  ]);
}

function posexplode(args: readonly Expression[]): Resolved {
  return giving(args, [
    ["pos", INT],
    ["val", memberOf((args[0] as Expression).type)],
  ]);
}

function inline(args: readonly Expression[]): Resolved {
  const list = args[0] as Expression;
  const type = memberOf(list.type);
  if (type.kind === "struct") return { args, type, nullable: false };
  throw ruleError("type-mismatch", `inline needs an array of structs, but got ${describe(list)}.`);
}

function textPerOperand(args: readonly Expression[]): Resolved {
  return giving(
    args,
    args.slice(1).map((_, i) => [`c${i}`, STRING]),
  );
}

function stack([count, ...values]: readonly Expression[], name: string): Resolved {
  const width = values.length / Number(literalOf(count));
  if (!Number.isInteger(width))
    throw new HqlError(`stack cannot make rows of one length from ${values.length} values.`);
  const columns = Array.from({ length: width }, (_, column) =>
    united(
      values.filter((_, i) => i % width === column),
      name,
    ),
  );
  const args = values.map((_, i) => columns[i % width]?.args[Math.floor(i / width)] as Expression);
  return giving(
    [count as Expression, ...args],
    columns.map(({ type }, i) => [`col${i}`, type]),
  );
}

export const TABLES = {
  /** One row for each element of an array (`col`), or for each entry of a map (`key`, `value`). */
  explode: irregular("table", "explode", ["collection"], explode, { neverNull: ["key"] }),
  /** One row for each element of an array: its place `pos`, from 0, and its value `val`. */
  posexplode: irregular("table", "posexplode", ["array"], posexplode, { neverNull: ["pos"] }),
  /** One row for each struct of an array, with a column for each field. */
  inline: irregular("table", "inline", ["array"], inline),
  /** `json_tuple(json, "a", "b")`: one row with these top-level members as text, in `c0`, `c1` and so on. */
  json_tuple: irregular("table", "tuple", ["text", "constant", "...constant"], textPerOperand),
  /** `parse_url_tuple(url, "HOST", "QUERY:id")`: one row with these parts, in `c0`, `c1` and so on. Hive only. */
  parse_url_tuple: irregular("table", "tuple", ["text", "constant", "...constant"], textPerOperand, {
    lacking: [["spark"], "Call fn.parse_url for each part."],
  }),
  /** `stack([a, b], [c, d])`: one row for each list, in `col0`, `col1` and so on. */
  stack: irregular("table", "stack", ["positive", "any", "...any"], stack),
};
