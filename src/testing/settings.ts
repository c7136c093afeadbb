import { join } from "node:path";
import type { EngineName } from "./engines.js";

/** Server settings by key, as in hive-site.xml or spark-defaults.conf. */
export type ServerSettings = Readonly<Record<string, string | number | boolean>>;

export const HOST = "127.0.0.1";

// No setting in this file changes a plan or a result. They place files, close ports and shorten waits.

function common(folder: string, port: number): ServerSettings {
  return {
    "hive.server2.thrift.bind.host": HOST,
    "hive.server2.thrift.port": port,
    "hive.server2.thrift.http.port": port,
    "hive.server2.thrift.min.worker.threads": 2,
    "hive.server2.authentication": "CUSTOM",
    "hive.server2.custom.authentication.class": "typedhql.PasswordCheck",
    "hive.server2.enable.doAs": false,
    "hive.server2.logging.operation.log.location": join(folder, "operations"),
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "datanucleus.schema.autoCreateAll": true,
    "hive.metastore.schema.verification": false,
    "hive.metastore.warehouse.dir": join(folder, "warehouse"),
    "hive.exec.scratchdir": join(folder, "scratch"),
    "hive.exec.local.scratchdir": join(folder, "local"),
    "hive.downloaded.resources.dir": join(folder, "resources", "${hive.session.id}"),
    "hive.querylog.location": join(folder, "history"),
    "hadoop.tmp.dir": join(folder, "hadoop"),
    "fs.file.impl": "typedhql.QuickFileSystem",
    "fs.AbstractFileSystem.file.impl": "typedhql.QuickFileSystem$Context",
  };
}

function hive(folder: string): ServerSettings {
  return {
    "hive.server2.webui.port": 0,
    "hive.server2.max.start.attempts": 1,
    "hive.metastore.try.direct.sql": false,
    "hive.execution.engine": "mr",
    "mapreduce.framework.name": "local",
    "mapreduce.jobtracker.staging.root.dir": join(folder, "staging"),
    "mapreduce.task.io.sort.mb": 8,
    "hive.exec.submit.local.task.via.child": false,
    "hive.exec.counters.pull.interval": 5,
    "hive.query.results.cache.directory": join(folder, "results"),
    "hive.user.install.directory": join(folder, "users"),
  };
}

const HIVE_3_AND_LATER: ServerSettings = {
  "hive.notification.event.poll.interval": "0s",
  "hive.server2.materializedviews.registry.impl": "DUMMY",
};

/** Tez is ready for a session or a server that sets `hive.execution.engine`; MapReduce takes half its time. */
function hive4(folder: string): ServerSettings {
  return {
    "hive.scheduled.queries.executor.enabled": false,
    "tez.local.mode": true,
    "tez.local.mode.without.network": true,
    "tez.ignore.lib.uris": true,
    "tez.staging-dir": join(folder, "tez"),
    "tez.runtime.optimize.local.fetch": true,
    "tez.runtime.io.sort.mb": 8,
    // Scaled down between several outputs, so small a buffer rounds to nothing.
    "tez.task.scale.memory.enabled": false,
    "tez.runtime.unordered.output.buffer.size-mb": 8,
    "tez.am.inline.task.execution.max-tasks": 2,
    "tez.am.tez-ui.webservice.enable": false,
    "tez.dag.recovery.enabled": false,
    "tez.dag.status.pollinterval-ms": 10,
    "tez.task.get-task.sleep.interval-ms.max": 10,
    "tez.task.am.heartbeat.interval-ms.max": 10,
    "hive.tez.dag.status.check.interval": "10ms",
  };
}

function spark(folder: string): ServerSettings {
  return {
    "spark.master": "local[2]",
    "spark.app.name": "typed-hql",
    "spark.driver.host": HOST,
    "spark.driver.bindAddress": HOST,
    "spark.ui.enabled": false,
    // Otherwise each task opens a file for each of the 200 shuffle partitions.
    "spark.shuffle.sort.bypassMergeThreshold": 1,
    "spark.sql.warehouse.dir": join(folder, "warehouse"),
  };
}

/** Lets Spark keep Iceberg tables beside its others. */
export const ICEBERG_SETTINGS: ServerSettings = {
  "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
  "spark.sql.catalog.spark_catalog": "org.apache.iceberg.spark.SparkSessionCatalog",
  "spark.sql.catalog.spark_catalog.type": "hive",
  "iceberg.engine.hive.lock-enabled": false,
};

/** What an engine needs to run inside one folder and on one loopback port. */
export function defaultSettings(engine: EngineName, folder: string, port: number): ServerSettings {
  if (engine === "spark") return { ...common(folder, port), ...spark(folder) };
  return {
    ...common(folder, port),
    ...hive(folder),
    ...(engine !== "hive2" && HIVE_3_AND_LATER),
    ...(engine === "hive4" && hive4(folder)),
  };
}

function xmlText(text: string): string {
  return text.replace(/[<>&\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The settings as Hadoop's XML. */
export function siteXml(settings: ServerSettings): string {
  const properties = Object.entries(settings).map(
    ([key, value]) => `<property><name>${xmlText(key)}</name><value>${xmlText(String(value))}</value></property>\n`,
  );
  return `<configuration>\n${properties.join("")}</configuration>\n`;
}
