import { HqlError, showValue } from "../../schema/error.js";
import type { Settings } from "./typed.js";

const MB = 1024 * 1024;

function positive(value: number, name: string): number {
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new HqlError(`${name} must be a whole number above 0, but is ${showValue(value)}.`);
}

/** One of three ways to size the reduce stage. */
type Reducers =
  | { readonly count: number }
  | { readonly bytesEach: number }
  | { readonly nodes: number; readonly tasksPerNode?: number };

/**
 * Settings that belong together, for MapReduce, Tez and Spark alike.
 *
 * @example
 * backfill.withSettings(presets.dynamicPartitions(2_500), presets.mergeSmallFiles());
 */
export const presets = {
  /** Merges output files up to about this size, if they average under half of it. */
  mergeSmallFiles(fileBytes: number = 256 * MB): Settings {
    return {
      "hive.merge.mapfiles": true,
      "hive.merge.mapredfiles": true,
      "hive.merge.tezfiles": true,
      "hive.merge.size.per.task": positive(fileBytes, "The file size"),
      "hive.merge.smallfiles.avgsize": Math.ceil(fileBytes / 2),
      "spark.sql.adaptive.coalescePartitions.parallelismFirst": false,
      "spark.sql.adaptive.advisoryPartitionSizeInBytes": fileBytes,
    };
  },

  /** Gives each map task between half of this much input and all of it, combining small files. */
  splits(bytesEach: number): Settings {
    const least = Math.ceil(positive(bytesEach, "The split size") / 2);
    return {
      "mapreduce.input.fileinputformat.split.maxsize": bytesEach,
      "mapreduce.input.fileinputformat.split.minsize.per.node": least,
      "mapreduce.input.fileinputformat.split.minsize.per.rack": least,
      "tez.grouping.max-size": bytesEach,
      "tez.grouping.min-size": least,
      "spark.sql.files.maxPartitionBytes": bytesEach,
    };
  },

  /** A fixed count, a share of the input for each, or at most 95% of what the cluster runs at once. */
  reducers(size: Reducers): Settings {
    if ("count" in size) return { "mapreduce.job.reduces": positive(size.count, "count") };
    if ("bytesEach" in size) {
      const bytes = positive(size.bytesEach, "bytesEach");
      return {
        "hive.exec.reducers.bytes.per.reducer": bytes,
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": bytes,
      };
    }
    const slots = positive(size.nodes, "nodes") * positive(size.tasksPerNode ?? 1, "tasksPerNode");
    const most = Math.max(1, Math.floor(slots * 0.95));
    return { "hive.exec.reducers.max": most, "spark.sql.shuffle.partitions": most };
  },

  /** Has the engine spread group keys, and join keys with more than this many rows. */
  skew(rowsPerKey: number = 100_000): Settings {
    return {
      "hive.optimize.skewjoin": true,
      "hive.skewjoin.key": positive(rowsPerKey, "The rows for one key"),
      "hive.groupby.skewindata": true,
      "spark.sql.adaptive.skewJoin.enabled": true,
    };
  },

  /** Lets one insert write this many partitions. Hive's own limits are 1,000, and 100 for one task. */
  dynamicPartitions(most: number): Settings {
    return {
      "hive.exec.max.dynamic.partitions": positive(most, "The number of partitions"),
      "hive.exec.max.dynamic.partitions.pernode": most,
    };
  },

  /** Runs up to this many tasks in one JVM. */
  reuseJvms(tasks: number = 10): Settings {
    return {
      "mapreduce.job.jvm.numtasks": positive(tasks, "The number of tasks"),
      "tez.am.container.reuse.enabled": true,
    };
  },

  /** Has Hive refuse full scans, unlimited sorts and cartesian products, except in a statement that waives them. */
  strict(): Settings {
    return { "hive.mapred.mode": "strict" };
  },
};
