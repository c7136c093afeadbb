import { type Bindings, evaluate, isConstant } from "../plan/constants.js";
import type { Expression, Operation, PartitionLookup, Scalar } from "../plan/expression.js";
import { scalarOf } from "../plan/literal.js";
import { partitionPredicate } from "../plan/partitions.js";
import { HqlError } from "../schema/error.js";
import { type HiveType, isFloating, isInteger, isNumeric } from "../schema/hive-type.js";
import { qualifiedName } from "../schema/table-definition.js";

/** One partition's values as text, by lower-case key. */
type Partition = ReadonlyMap<string, string>;

const DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";

function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** A line of SHOW PARTITIONS: `dt=2031-03-01/region=a%2Fb`. */
function parsePartition(line: string): Partition {
  return new Map(
    line.split("/").map((part) => {
      const equals = part.indexOf("=");
      return [unescaped(part.slice(0, equals)).toLowerCase(), unescaped(part.slice(equals + 1))];
    }),
  );
}

/** NULL for the default partition, and for text that the type cannot hold, such as a day named `tmp`. */
function typed(text: string, type: HiveType): Scalar {
  if (text === DEFAULT_PARTITION) return null;
  let value: unknown = text;
  if (isInteger(type) && /^-?\d+$/.test(text)) value = type.kind === "bigint" ? BigInt(text) : Number(text);
  else if (isFloating(type)) value = Number(text);
  else if (type.kind === "boolean") value = text.toLowerCase() === "true";
  return scalarOf(value, type) ?? null;
}

/** Hive orders text by its UTF-8 bytes. */
function order(a: Scalar, b: Scalar, type: HiveType): number {
  if (isInteger(type) && typeof a === "bigint" && typeof b === "bigint") return Number(a - b);
  if (isNumeric(type)) return Number(a) - Number(b);
  return Buffer.compare(Buffer.from(String(a)), Buffer.from(String(b)));
}

/** Whether a comparison holds, given how its first operand stands to each of the others. */
function holds({ operator }: Operation, orders: readonly number[]): boolean {
  const [first = Number.NaN, second = Number.NaN] = orders;
  if (operator === "between") return first >= 0 && second <= 0;
  if (operator === "in") return orders.includes(0);
  return (
    (operator.includes("=") && first === 0) ||
    (operator.includes("<") && first < 0) ||
    (operator.includes(">") && first > 0)
  );
}

/** Works out a partition predicate, which has no NOT, so that NULL can count as false. */
function valueFor(node: Expression, partition: Partition, bindings: Bindings): Scalar {
  if (isConstant(node)) return evaluate(node, bindings) ?? null;
  if (node.kind === "column") return typed(partition.get(node.name.toLowerCase()) ?? DEFAULT_PARTITION, node.type);
  const [first = null, ...rest] = node.args.map((arg) => valueFor(arg, partition, bindings));
  const operation = node as Operation;
  if (operation.operator === "and") return first === true && rest.every((each) => each === true);
  if (operation.operator === "or") return first === true || rest.includes(true);
  if (first === null) return null;
  if (operation.operator === "cast") return typed(String(first), node.type);
  const { type } = node.args[0] as Expression;
  return holds(
    operation,
    rest.map((other) => (other === null ? Number.NaN : order(first, other, type))),
  );
}

/** The lines of SHOW PARTITIONS that pass a scan's filters. */
export function matchingLines(
  scan: Pick<PartitionLookup, "table" | "filters">,
  lines: readonly string[],
  bindings: Bindings,
): readonly string[] {
  const predicate = partitionPredicate({ table: scan.table, partitions: scan.filters }, { alias: scan.table.name });
  if (predicate === undefined) return lines;
  return lines.filter((line) => valueFor(predicate, parsePartition(line), bindings) === true);
}

/** The greatest value of the key among the listed partitions that pass the lookup's filters. */
export function latestValue(
  { table, key, filters }: PartitionLookup,
  lines: readonly string[],
  bindings: Bindings,
): Scalar {
  let latest: Scalar = null;
  for (const partition of matchingLines({ table, filters }, lines, bindings).map(parsePartition)) {
    const value = typed(partition.get(key.name.toLowerCase()) ?? DEFAULT_PARTITION, key.type);
    if (value !== null && (latest === null || order(value, latest, key.type) > 0)) latest = value;
  }
  if (latest !== null) return latest;
  const found =
    lines.length === 0
      ? "has no partitions"
      : `has ${lines.length} partitions, but none with a valid ${key.name} within the bounds`;
  throw new HqlError(
    `.latestPartition found nothing: ${qualifiedName(table)} ${found}. Load one first, or widen the bounds.`,
  );
}
