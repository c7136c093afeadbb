// The run-time side of source.ts.

import { checkPartitions } from "../plan/checks.js";
import { NONE } from "../plan/expression.js";
import { traced } from "../plan/origin.js";
import { readsOnePartition } from "../plan/partitions.js";
import type { PartitionFilter, Query, Scan, Source } from "../plan/query.js";
import { enforce, type Waiver, waiver, waives } from "../plan/rules.js";
import { HqlError, showValue } from "../schema/error.js";
import { isComplex } from "../schema/hive-type.js";
import { checkName } from "../schema/names.js";
import { everyColumn, qualifiedName, type Size, type TableDefinition } from "../schema/table-definition.js";
import { nodeOf } from "./expr-builder.js";
import { anyOf, latest, span } from "./partition-spec.js";

/** A table or a subquery that has not yet joined a query. */
export class SourceBuilder<Relation extends Scan | Query = Scan | Query> {
  constructor(
    readonly relation: Relation,
    readonly alias: string,
    readonly waivers: readonly Waiver[],
  ) {}

  protected with(relation: Relation, alias: string, waivers: readonly Waiver[]): SourceBuilder<Relation> {
    return new SourceBuilder(relation, alias, waivers);
  }

  assumeSmall(reason: string): SourceBuilder<Relation> {
    return this.with(this.relation, this.alias, [...this.waivers, waiver("mapjoin-small-only", reason)]);
  }
}

class ScanBuilder extends SourceBuilder<Scan> {
  constructor(
    scan: Scan,
    alias: string,
    waivers: readonly Waiver[],
    /** A small table bounded by a list or in several calls. It may read one partition, but the compiler cannot tell. */
    readonly typedLarge: boolean = false,
  ) {
    super(scan, alias, waivers);
  }

  protected override with(scan: Scan, alias: string, waivers: readonly Waiver[]): ScanBuilder {
    return new ScanBuilder(scan, alias, waivers, this.typedLarge);
  }

  private filtered(filter: PartitionFilter, listed: boolean = false): ScanBuilder {
    const { table, partitions, sample } = this.relation;
    const scan: Scan = { kind: "scan", table, partitions: [...partitions, filter], sample };
    return new ScanBuilder(scan, this.alias, this.waivers, listed || partitions.length > 0);
  }

  as(alias: string): ScanBuilder {
    return this.with(this.relation, checkName(alias, "alias"), this.waivers);
  }

  partition(spec: unknown): ScanBuilder {
    const { table } = this.relation;
    const filter = anyOf(table, spec);
    const listed = table.size === "small" && (Array.isArray(spec) || Object.values(spec as object).some(Array.isArray));
    return this.filtered(filter, listed);
  }

  partitionRange(first: unknown, last: unknown): ScanBuilder {
    return this.filtered(span(this.relation.table, first, last));
  }

  latestPartition(spec: unknown): ScanBuilder {
    return this.filtered(latest(this.relation.table, this.relation.partitions, spec));
  }

  allPartitions(reason: string): ScanBuilder {
    return this.with(this.relation, this.alias, [...this.waivers, waiver("partition-required", reason)]);
  }

  sample(given: unknown): ScanBuilder {
    const { bucket, of, on: keys } = Object(given) as NonNullable<Scan["sample"]>;
    const on: readonly string[] = Array.isArray(keys) && keys.length > 0 ? [...keys] : [keys];
    const { table } = this.relation;
    if (!Number.isInteger(bucket) || !Number.isInteger(of) || bucket < 1 || bucket > of || of > 2 ** 31 - 1) {
      throw new HqlError(`A sample takes a bucket from 1 to \`of\`, but got ${bucket} of ${of}.`);
    }
    for (const key of on) {
      if (everyColumn(table).some((each) => each.name === key && !isComplex(each.type))) continue;
      throw new HqlError(`${qualifiedName(table)} has no scalar column ${showValue(key)} to sample on.`);
    }
    return this.with({ ...this.relation, sample: { bucket, of, on } }, this.alias, this.waivers);
  }
}

export class TableBuilder extends ScanBuilder {
  constructor(readonly definition: TableDefinition) {
    super({ kind: "scan", table: definition, partitions: NONE, sample: undefined }, definition.name, NONE);
  }

  inDatabase(database: unknown): TableBuilder {
    const { databaseParameter: _, ...definition } = this.definition;
    return new TableBuilder({ ...definition, ...databaseNamed(database) });
  }
}

/** A database given by name or by a job's parameter. */
export function databaseNamed(database: unknown): Pick<TableDefinition, "database" | "databaseParameter"> {
  const node = nodeOf(database);
  if (node.kind === "literal") return { database: checkName(node.value, "database") };
  if (node.kind === "parameter" && node.type.kind === "string") {
    return { database: `\${${node.name}}`, databaseParameter: node.name };
  }
  throw new HqlError("A database is given as a name, or as a job's string parameter as it is.");
}

function sizeOf({ relation, waivers }: SourceBuilder): Size {
  if (waivers.length > 0 && waives(waivers, "mapjoin-small-only")) return "small";
  if (relation.kind !== "scan") return relation.size;
  const { size, partitions } = relation.table;
  return size === "small" && (partitions.length === 0 || readsOnePartition(relation)) ? "small" : "large";
}

/** Gives a source a range of its own in a query, refusing an unbounded read. */
export function planSource(value: unknown, extraWaiver?: Waiver): Source {
  if (!(value instanceof SourceBuilder)) {
    throw new HqlError(`Expected a table, or a query named with .as("alias"), but got ${showValue(value)}.`);
  }
  const { relation, alias } = value as SourceBuilder;
  const waivers = extraWaiver === undefined ? value.waivers : [...value.waivers, extraWaiver];
  const source = traced({ range: traced({ alias }), relation, filter: undefined, size: sizeOf(value), waivers });
  enforce(checkPartitions(source));
  return source;
}

/** Whether a source is small where the compiler takes it for large, and so refuses to `.mapJoin` it. */
export function isSmallByChance(value: unknown): boolean {
  return value instanceof ScanBuilder && value.typedLarge && sizeOf(value) === "small";
}

/** The definition behind a table that users pass. */
export function definitionOfTable(value: unknown): TableDefinition {
  if (value instanceof TableBuilder) return value.definition;
  const hint = value instanceof SourceBuilder ? " Pass the table itself, with no .partition or .as." : "";
  throw new HqlError(`Expected a table, but got ${showValue(value)}.${hint}`);
}
