// The settings that jobs commonly change, and which dialects have them. To add one, add a line.

import type { DialectName } from "../dialects.js";
import type { Setting } from "../setting.js";
import type { ValueKind } from "./values.js";

const HIVE = {
  "hive.auto.convert.join": "boolean",
  "hive.auto.convert.join.noconditionaltask": "boolean",
  "hive.auto.convert.join.noconditionaltask.size": "long",
  "hive.auto.convert.sortmerge.join": "boolean",
  "hive.cbo.enable": "boolean",
  "hive.compute.query.using.stats": "boolean",
  "hive.exec.compress.intermediate": "boolean",
  "hive.exec.max.created.files": "long",
  "hive.exec.parallel": "boolean",
  "hive.exec.parallel.thread.number": "int",
  "hive.exec.reducers.bytes.per.reducer": "long",
  "hive.exec.reducers.max": "int",
  "hive.fetch.task.conversion": ["none", "minimal", "more"],
  "hive.groupby.mapaggr.checkinterval": "int",
  "hive.groupby.skewindata": "boolean",
  "hive.input.format": "text",
  "hive.map.aggr": "boolean",
  "hive.map.aggr.hash.percentmemory": "float",
  "hive.mapjoin.smalltable.filesize": "long",
  "hive.mapred.mode": ["strict", "nonstrict"],
  "hive.merge.mapfiles": "boolean",
  "hive.merge.mapredfiles": "boolean",
  "hive.merge.size.per.task": "long",
  "hive.merge.smallfiles.avgsize": "long",
  "hive.merge.tezfiles": "boolean",
  "hive.multigroupby.singlereducer": "boolean",
  "hive.new.job.grouping.set.cardinality": "int",
  "hive.optimize.bucketmapjoin": "boolean",
  "hive.optimize.bucketmapjoin.sortedmerge": "boolean",
  "hive.optimize.correlation": "boolean",
  "hive.optimize.cte.materialize.threshold": "int",
  "hive.optimize.skewjoin": "boolean",
  "hive.optimize.skewjoin.compiletime": "boolean",
  "hive.skewjoin.key": "int",
  "hive.skewjoin.mapjoin.map.tasks": "int",
  "hive.stats.autogather": "boolean",
  "hive.stats.column.autogather": "boolean",
  "hive.strict.checks.cartesian.product": "boolean",
  "hive.strict.checks.type.safety": "boolean",
  "hive.tez.auto.reducer.parallelism": "boolean",
  "hive.tez.container.size": "int",
  "hive.tez.java.opts": "text",
  "hive.vectorized.execution.enabled": "boolean",
  "hive.vectorized.execution.reduce.enabled": "boolean",
  "hive.execution.engine": ["mr", "tez"],
  "mapreduce.input.fileinputformat.split.maxsize": "long",
  "mapreduce.input.fileinputformat.split.minsize": "long",
  "mapreduce.input.fileinputformat.split.minsize.per.node": "long",
  "mapreduce.input.fileinputformat.split.minsize.per.rack": "long",
  "mapreduce.job.jvm.numtasks": "int",
  "mapreduce.job.name": "text",
  "mapreduce.job.queuename": "text",
  "mapreduce.job.reduces": "int",
  "mapreduce.map.java.opts": "text",
  "mapreduce.map.memory.mb": "int",
  "mapreduce.map.speculative": "boolean",
  "mapreduce.reduce.java.opts": "text",
  "mapreduce.reduce.memory.mb": "int",
  "mapreduce.reduce.speculative": "boolean",
  "tez.am.container.reuse.enabled": "boolean",
  "tez.grouping.max-size": "long",
  "tez.grouping.min-size": "long",
  "tez.queue.name": "text",
} as const;

const SPARK = {
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": "size",
  "spark.sql.adaptive.coalescePartitions.enabled": "boolean",
  "spark.sql.adaptive.coalescePartitions.parallelismFirst": "boolean",
  "spark.sql.adaptive.enabled": "boolean",
  "spark.sql.adaptive.skewJoin.enabled": "boolean",
  "spark.sql.autoBroadcastJoinThreshold": "size",
  "spark.sql.broadcastTimeout": "time",
  "spark.sql.files.maxPartitionBytes": "size",
  "spark.sql.files.maxRecordsPerFile": "long",
  "spark.sql.shuffle.partitions": "int",
} as const;

/** Spark reads these too, when it writes a Hive table. */
const BOTH = {
  "hive.exec.compress.output": "boolean",
  "hive.exec.dynamic.partition": "boolean",
  "hive.exec.dynamic.partition.mode": ["strict", "nonstrict"],
  "hive.exec.max.dynamic.partitions": "int",
  "hive.exec.max.dynamic.partitions.pernode": "int",
  "mapreduce.output.fileoutputformat.compress.codec": "text",
} as const;

const HIVE_2 = { "hive.strict.checks.large.query": "boolean" } as const;

const HIVE_2_AND_3 = { "hive.optimize.sort.dynamic.partition": "boolean" } as const;

const HIVE_3_AND_4 = {
  "hive.query.results.cache.enabled": "boolean",
  "hive.strict.checks.no.partition.filter": "boolean",
  "hive.strict.checks.orderby.no.limit": "boolean",
} as const;

const HIVE_4 = { "hive.optimize.sort.dynamic.partition.threshold": "int" } as const;

type Kinds = typeof HIVE &
  typeof SPARK &
  typeof BOTH &
  typeof HIVE_2 &
  typeof HIVE_2_AND_3 &
  typeof HIVE_3_AND_4 &
  typeof HIVE_4;

type Value<Kind> = Kind extends readonly (infer Choice)[]
  ? Choice
  : Kind extends "boolean"
    ? boolean
    : Kind extends "text"
      ? string
      : number;

/**
 * Settings by their own names. Each dialect gets those that it has, so one object serves all.
 *
 * @example
 * const nightly: Settings = { "tez.queue.name": "etl", "hive.exec.parallel": true, "spark.sql.shuffle.partitions": 64 };
 */
export type Settings = { readonly [Key in keyof Kinds]?: Value<Kinds[Key]> };

const GROUPS: readonly (readonly [Readonly<Record<string, ValueKind>>, readonly DialectName[]])[] = [
  [HIVE, ["hive2", "hive3", "hive4"]],
  [SPARK, ["spark"]],
  [BOTH, ["hive2", "hive3", "hive4", "spark"]],
  [HIVE_2, ["hive2"]],
  [HIVE_2_AND_3, ["hive2", "hive3"]],
  [HIVE_3_AND_4, ["hive3", "hive4"]],
  [HIVE_4, ["hive4"]],
];

export interface TypedSetting {
  readonly kind: ValueKind;
  readonly dialects: readonly DialectName[];
}

export function typedSetting(key: string): TypedSetting | undefined {
  const group = GROUPS.find(([kinds]) => Object.hasOwn(kinds, key));
  return group && { kind: group[0][key] as ValueKind, dialects: group[1] };
}

export function typedKeys(): string[] {
  return GROUPS.flatMap(([kinds]) => Object.keys(kinds));
}

/** Whether the setting changes what a statement leaves behind, and not only how fast. */
export function changesResult(key: string): boolean {
  return key === "hive.exec.compress.output" || key === "mapreduce.output.fileoutputformat.compress.codec";
}

/** What a dialect has in place of a key that it lacks. */
function counterparts({ key, value }: Setting, dialect: DialectName): readonly (readonly [string, string])[] {
  if (dialect === "spark") {
    return key === "mapreduce.job.reduces" && Number(value) > 0 ? [["spark.sql.shuffle.partitions", value]] : [];
  }
  if (key === "hive.strict.checks.large.query") {
    return [
      ["hive.strict.checks.no.partition.filter", value],
      ["hive.strict.checks.orderby.no.limit", value],
    ];
  }
  if (key !== "hive.optimize.sort.dynamic.partition") return [];
  return [["hive.optimize.sort.dynamic.partition.threshold", value.toLowerCase() === "true" ? "1" : "-1"]];
}

/** The settings that a dialect takes, one for each key. A later one wins, and a counterpart never does. */
export function settingsFor(settings: readonly Setting[], dialect: DialectName): Setting[] {
  const mapped: Setting[] = [];
  const own: Setting[] = [];
  for (const setting of settings) {
    const { key, value, required, dialects } = setting;
    if (dialects?.includes(dialect) === false) continue;
    if (typedSetting(key)?.dialects.includes(dialect) !== false) own.push({ key, value, required });
    else mapped.push(...counterparts(setting, dialect).map(([key, value]) => ({ key, value, required })));
  }
  return [...new Map([...mapped, ...own].map((each) => [each.key, each])).values()];
}
