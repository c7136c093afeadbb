/** A real engine that {@link startLocalHive} can start. Each runs the dialect of the same name. */
export type EngineName = "hive4" | "hive3" | "hive2" | "spark";

export interface Engine {
  readonly title: string;
  /** The Java releases that it runs on, inclusive. */
  readonly java: readonly [oldest: number, newest: number];
  readonly mainClass: string;
}

export const SPARK_VERSION = "4.1.2";

const HIVE_SERVER = "typedhql.HiveServer";

export const ENGINES: Readonly<Record<EngineName, Engine>> = {
  hive4: { title: "Hive 4.1.0", java: [17, 21], mainClass: HIVE_SERVER },
  hive3: { title: "Hive 3.1.3", java: [8, 8], mainClass: HIVE_SERVER },
  hive2: { title: "Hive 2.3.10", java: [8, 17], mainClass: HIVE_SERVER },
  spark: { title: "Spark 4.1", java: [17, 21], mainClass: "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2" },
};
