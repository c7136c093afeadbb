import type { Config, TableConfig } from "../../src/config/config.js";
import { type HiveType, isInteger, isText, typeText } from "../../src/schema/hive-type.js";
import {
  type ColumnDefinition,
  everyColumn,
  type KeyValue,
  qualifiedName,
  type TableDefinition,
} from "../../src/schema/table-definition.js";
import { TablePattern } from "./patterns.js";

/** One thing that a config entry says. It gives the table with it applied, or the reason it does not fit. */
interface Fact {
  readonly option: string;
  readonly apply: (table: TableDefinition) => TableDefinition | string;
}

function withColumn(
  table: TableDefinition,
  name: string,
  change: (column: ColumnDefinition) => TableDefinition | string,
): TableDefinition | string {
  const column = everyColumn(table).find((each) => each.name === name.toLowerCase());
  return column === undefined ? `has no column ${name}` : change(column);
}

function replaced(
  table: TableDefinition,
  column: ColumnDefinition,
  change: Partial<ColumnDefinition>,
): TableDefinition {
  const swap = (each: ColumnDefinition): ColumnDefinition => (each === column ? { ...column, ...change } : each);
  return { ...table, columns: table.columns.map(swap), partitions: table.partitions.map(swap) };
}

function fitsKey(value: KeyValue, type: HiveType): boolean {
  if (value === null) return true;
  if (isInteger(type)) return typeof value === "bigint" || Number.isSafeInteger(value);
  return !isText(type) || typeof value === "string";
}

function factsOf({ size, key, notNull = [], days = {}, requirePartition, ...skews }: TableConfig): Fact[] {
  const facts: Fact[] = [];
  const add = (option: string, apply: Fact["apply"]): void => void facts.push({ option, apply });
  const lower = (names: readonly string[]): string[] => [...new Set(names.map((name) => name.toLowerCase()))];
  const absent = (names: readonly string[], columns: readonly ColumnDefinition[]): string | undefined =>
    lower(names).find((name) => !columns.some((column) => column.name === name));

  if (size !== undefined) add("size", (table) => ({ ...table, size }));
  if (key !== undefined) {
    add("key", (table) => {
      const missing = absent(key, everyColumn(table));
      if (missing !== undefined) return `has no column ${missing}`;
      // A key holds within one partition, so partition keys add nothing to it.
      const own = lower(key).filter((name) => absent([name], table.columns) === undefined);
      return { ...table, key: own.length === 0 ? undefined : own };
    });
  }
  if (requirePartition !== undefined) {
    add("requirePartition", (table) => {
      const missing = absent(requirePartition, table.partitions);
      if (missing !== undefined) return `has no partition key ${missing}`;
      return table.partitions.length === 0 ? table : { ...table, requirePartition: lower(requirePartition) };
    });
  }
  for (const name of notNull) {
    add("notNull", (table) => withColumn(table, name, (column) => replaced(table, column, { nullable: false })));
  }
  for (const [name, calendar] of Object.entries(days)) {
    add("days", (table) =>
      withColumn(table, name, (column) => {
        const { kind } = column.type;
        if (kind === "string" || (kind === "int" && /^[yMdH]+$/.test(calendar)))
          return replaced(table, column, { type: { kind, calendar } });
        return `has ${name} as ${typeText(column.type)}, and ${calendar} needs a string, or an int if it is all digits`;
      }),
    );
  }
  for (const option of ["hotKeys", "junkKeys"] as const) {
    for (const [name, values] of Object.entries(skews[option] ?? {})) {
      add(option, (table) =>
        withColumn(table, name, (column) =>
          values.every((value) => fitsKey(value, column.type))
            ? { ...table, [option]: { ...table[option], [column.name]: values } }
            : `has ${name} as ${typeText(column.type)}, which not all of these values are`,
        ),
      );
    }
  }
  return facts;
}

/** Merges the config's `tables` into definitions. `problems` names each entry and each fact that fits no table. */
export function configureTables(
  definitions: readonly TableDefinition[],
  entries: Config["tables"] = {},
): { tables: TableDefinition[]; problems: string[] } {
  const tables = [...definitions];
  const problems: string[] = [];
  const patterns = Object.keys(entries).map((text) => new TablePattern(text));
  const indexOf = new Map(tables.map((table, index) => [`${table.database ?? "default"}.${table.name}`, index]));
  const rank = ({ exact, text }: TablePattern): number => (exact ? 2 : text.includes("*") ? 0 : 1);
  for (const pattern of patterns.sort((a, b) => rank(a) - rank(b))) {
    const entry = `tables[${JSON.stringify(pattern.text)}]`;
    const matched = pattern.exact
      ? [indexOf.get(pattern.text.toLowerCase()) ?? []].flat()
      : tables.flatMap((table, index) => (pattern.matches(table) ? [index] : []));
    if (matched.length === 0) {
      problems.push(`${entry} matches no table. Correct or remove it.`);
      continue;
    }
    for (const { option, apply } of factsOf(entries[pattern.text] as TableConfig)) {
      const reasons = matched.flatMap((index) => {
        const result = apply(tables[index] as TableDefinition);
        if (typeof result === "string") return [`${qualifiedName(tables[index] as TableDefinition)} ${result}`];
        tables[index] = result;
        return [];
      });
      if (reasons.length < matched.length) continue;
      const others = matched.length > 1 ? ", and it fits no other table that matches" : "";
      problems.push(`${entry}.${option}: ${reasons[0]}${others}. Correct or remove it.`);
    }
  }
  return { tables, problems };
}
