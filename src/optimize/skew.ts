// What is known of skewed keys, and what a salt can be made from.

import { type JoinKey, joinKeys } from "../plan/checks.js";
import { column, type Expression, NONE } from "../plan/expression.js";
import { literal, scalarOf } from "../plan/literal.js";
import { inList, nullTest, or, widen } from "../plan/operators.js";
import { columnsOf, type Join, type Source, sourcesOf } from "../plan/query.js";
import { commonType } from "../plan/type-rules.js";
import { isComplex } from "../schema/hive-type.js";
import type { TableDefinition } from "../schema/table-definition.js";
import { bucketOf } from "./nodes.js";
import { type Input, outputNamed, soleRange, sourceOf } from "./scope.js";

/** Far more than there are reducers to a hot key, so that chance spreads them evenly. */
export const SALTS = 256;

/** More columns spread no better, and each must be read. */
const MAX_SALT_COLUMNS = 3;

/** The table column whose values this is, with as many repeats as the table has. */
function origin(
  node: Expression,
  input: Input,
): { readonly table: TableDefinition; readonly name: string } | undefined {
  if (node.kind === "assumption") return origin(node.args[0] as Expression, input);
  const relation = node.kind === "column" ? sourceOf(input, node.range)?.relation : undefined;
  if (node.kind !== "column" || relation === undefined) return undefined;
  if (relation.kind === "scan") return { table: relation.table, name: node.name };
  if (relation.kind !== "select" || relation.groupBy !== undefined || relation.distinct) return undefined;
  const inner = outputNamed(relation, node.name);
  return inner && origin(inner.expression, relation);
}

function listed(declared: TableDefinition["hotKeys"], name: string): readonly unknown[] {
  return declared !== undefined && Object.hasOwn(declared, name) ? (declared[name] ?? NONE) : NONE;
}

/** The hot and junk values that the key's table declares. A junk value may still match, so both are treated alike. */
export function declaredSkew(key: Expression, input: Input): readonly Expression[] {
  const found = origin(key, input);
  if (found === undefined) return NONE;
  return [...listed(found.table.hotKeys, found.name), ...listed(found.table.junkKeys, found.name)].flatMap((value) => {
    const scalar = scalarOf(value, key.type);
    return scalar === undefined ? [] : [literal(scalar, key.type)];
  });
}

export interface SkewedKey extends JoinKey {
  /** Whether the values crowd the joined source, and not the rows before it. */
  readonly onRight: boolean;
  readonly values: readonly Expression[];
}

/** The key of a join that is skewed on a side whose rows may be spread. The other side's rows get copied. */
export function skewedKey(join: Join, input: Input): SkewedKey | undefined {
  const { kind, tactic } = join;
  const keys = joinKeys(join);
  if (tactic?.kind === "salt") return keys[0] && { ...keys[0], onRight: false, values: tactic.values };
  const candidates = [
    ...(kind === "right" || kind === "full"
      ? NONE
      : keys.map((key) => ({ ...key, onRight: false, values: declaredSkew(key.left, input) }))),
    ...(kind === "right" || kind === "inner"
      ? keys.map((key) => ({ ...key, onRight: true, values: declaredSkew(key.right, input) }))
      : NONE),
  ];
  return candidates.find((each) => each.values.length > 0);
}

export function isNullLiteral(node: Expression): boolean {
  return node.kind === "literal" && node.value === null;
}

export function isAmong(key: Expression, values: readonly Expression[]): Expression {
  const known = values.filter((value) => !isNullLiteral(value));
  return or([
    ...(known.length > 0 ? [inList(key, known)] : NONE),
    ...(known.length < values.length ? [nullTest("isNull", key)] : NONE),
  ]);
}

/** Both sides of a key in the type in which they are compared, so that equal keys hash and test alike. */
export function inOneType({ left, right }: JoinKey): readonly [Expression, Expression] {
  const type = commonType(left.type, right.type) ?? left.type;
  return [widen(left, type), widen(right, type)];
}

function saltColumns(source: Source, input: Input, key: Expression | undefined): Expression[] {
  const { relation, range } = source;
  const candidates = (relation.kind === "scan" ? relation.table.columns : columnsOf(relation))
    .filter(
      (each) => !isComplex(each.type) && !(key?.kind === "column" && key.range === range && key.name === each.name),
    )
    .map((each) => column(range, each, true));
  const unique = candidates.filter((each) => {
    const found = origin(each, input);
    return found?.table.key?.includes(found.name);
  });
  return unique.length > 0 ? unique : candidates.slice(0, MAX_SALT_COLUMNS);
}

/**
 * A number below `count` that varies among rows with one key: a hash of the table's own key, or else of other
 * columns. `rand()` would lose or double rows when a task is retried. `undefined` if there is no other column.
 */
export function saltFor(key: Expression | undefined, input: Input, count: number = SALTS): Expression | undefined {
  const range = key && soleRange(key);
  const source = (range ? sourceOf(input, range) : undefined) ?? sourcesOf(input)[0];
  const columns = source === undefined ? NONE : saltColumns(source, input, key);
  return columns.length === 0 ? undefined : bucketOf(columns, count);
}
