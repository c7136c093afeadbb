import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, open, readFile, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HqlError, showValue } from "../schema/error.js";
import { ENGINES, type EngineName } from "./engines.js";
import { install, mavenJars, resource } from "./install.js";
import { defaultSettings, HOST, ICEBERG_SETTINGS, type ServerSettings, siteXml } from "./settings.js";
import { findJdk, type Jdk } from "./tools.js";

/** How to start a local server. */
export interface LocalServerOptions {
  /** Defaults to `hive4`. */
  readonly engine?: EngineName;
  /** Laid over the defaults. Keys that start with `spark.` go to Spark, all others into hive-site.xml. */
  readonly settings?: ServerSettings;
  /** Adds Iceberg tables to `spark`. */
  readonly iceberg?: boolean;
  /** More jars for the server's class path, such as SerDes or UDFs. */
  readonly jars?: readonly string[];
  /** The JDK to run on. Defaults to JAVA17_HOME (JAVA8_HOME for `hive3`), then JAVA_HOME, then `java` on PATH. */
  readonly javaHome?: string;
  /** More flags for the JVM, such as `-Xmx4g`. */
  readonly javaOptions?: readonly string[];
  /** How many milliseconds the JVM may take to listen, not counting downloads. Defaults to five minutes. */
  readonly startTimeout?: number;
}

/** A running server. It ends with the process that started it, however that process ends. */
export interface LocalServer {
  readonly engine: EngineName;
  /** A `jdbc:hive2://` URL with the server's random password. */
  readonly url: string;
  readonly port: number;
  readonly password: string;
  readonly pid: number;
  /** Holds the warehouse and `server.log`, until the server stops. */
  readonly folder: string;
  /** Ends the JVM and deletes its folder. */
  stop(): Promise<void>;
}

const OPENED_PACKAGES = [
  ...[
    "java.io",
    "java.lang",
    "java.lang.invoke",
    "java.lang.reflect",
    "java.math",
    "java.net",
    "java.nio",
    "java.text",
  ],
  ...["java.time", "java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.util.regex"],
  ...["jdk.internal.ref", "sun.nio.ch", "sun.nio.cs", "sun.security.action", "sun.util.calendar"],
];

function jvmFlags(jdk: Jdk, folder: string): string[] {
  const logging = resource("log4j2.properties");
  return [
    // A test server runs much code a few times, so the optimizing compiler costs more than it saves.
    ...["-Xms512m", "-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"],
    ...[
      "-Xss8m",
      "-XX:MetaspaceSize=256m",
      "-XX:-UsePerfData",
      "-XX:+UnlockDiagnosticVMOptions",
      "-XX:-BytecodeVerificationRemote",
    ],
    ...["-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"],
    `-Djava.io.tmpdir=${join(folder, "tmp")}`,
    `-Dlog4j.configurationFile=${logging}`,
    `-Dhive.log4j.file=${logging}`,
    ...(jdk.release > 8 ? OPENED_PACKAGES.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`) : []),
  ];
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function listens(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Waits for the port to open; returns what went wrong if it does not. */
async function startFailure(jvm: ChildProcess, port: number, timeoutMs: number): Promise<string | undefined> {
  const deadline = Date.now() + timeoutMs;
  while (!(await listens(port))) {
    if (jvm.exitCode !== null || jvm.signalCode !== null) return "stopped while starting";
    if (Date.now() > deadline) return `did not start within ${timeoutMs} ms (startTimeout)`;
    await sleep(100);
  }
  return undefined;
}

function urlOf(port: number, password: string, settings: ServerSettings): string {
  const setting = (key: string): string => String(settings[`hive.server2.${key}`]).toLowerCase();
  return [
    `jdbc:hive2://${HOST}:${port}/default`,
    setting("authentication") === "nosasl" ? "auth=noSasl" : `user=tester;password=${password}`,
    ...(setting("use.SSL") === "true" ? ["ssl=true"] : []),
    ...(setting("transport.mode") === "http"
      ? [`transportMode=http;httpPath=${settings["hive.server2.thrift.http.path"] ?? "cliservice"}`]
      : []),
  ].join(";");
}

/**
 * Starts a real HiveServer2 or Spark Thrift server on loopback, for use with any client. The first call downloads it.
 *
 * @example
 * const server = await startLocalServer({ engine: "hive2", settings: { "hive.server2.transport.mode": "http" } });
 * const hive = await connect({ url: server.url });
 */
export async function startLocalServer(options: LocalServerOptions = {}): Promise<LocalServer> {
  const { engine = "hive4", iceberg = false, startTimeout = 300_000 } = options;
  if (!Object.hasOwn(ENGINES, engine)) {
    throw new HqlError(`There is no engine ${showValue(engine)}. Use ${Object.keys(ENGINES).join(", ")}.`);
  }
  if (iceberg && engine !== "spark") throw new HqlError(`The local ${engine} has no Iceberg. Use engine: "spark".`);
  const jars = (options.jars ?? []).map((jar) => resolve(jar));
  const lost = jars.find((jar) => !existsSync(jar));
  if (lost !== undefined) throw new HqlError(`The jar ${lost} does not exist. Correct the jars option.`);
  const jdk = await findJdk(ENGINES[engine], options.javaHome);
  const classPath = [
    ...(await install(engine, jdk)),
    ...(iceberg ? await mavenJars("iceberg", "Iceberg") : []),
    ...jars,
  ];

  const folder = await mkdtemp(join(tmpdir(), `typed-hql-${engine}-`));
  const port = await freePort();
  const password = randomBytes(16).toString("hex");
  const settings = { ...defaultSettings(engine, folder, port), ...(iceberg && ICEBERG_SETTINGS), ...options.settings };
  const conf = join(folder, "conf");
  await Promise.all([mkdir(conf), mkdir(join(folder, "tmp"))]);
  await Promise.all(["core-site.xml", "hive-site.xml"].map((name) => writeFile(join(conf, name), siteXml(settings))));

  const logFile = join(folder, "server.log");
  const log = await open(logFile, "a");
  const args = [
    ...jvmFlags(jdk, folder),
    ...Object.entries(settings).flatMap(([key, value]) => (key.startsWith("spark.") ? [`-D${key}=${value}`] : [])),
    ...(options.javaOptions ?? []),
    ...["typedhql.Launcher", folder, ENGINES[engine].mainClass],
    ...(engine === "hive4" ? [resource(engine, "transactions.sql")] : []),
  ];
  // A cluster's own configuration must not leak into a test server.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HADOOP|HIVE|METASTORE|SPARK|TEZ|YARN)_/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    CLASSPATH: [conf, ...classPath].join(delimiter),
    LC_ALL: "C.UTF-8",
    SPARK_LOCAL_IP: HOST,
    TYPED_HQL_SERVER_PASSWORD: password,
  };
  // Detached, so that it survives a signal to our process group for long enough to delete its folder.
  const jvm = spawn(jdk.java, args, { cwd: folder, env, detached: true, stdio: ["pipe", log.fd, log.fd] });
  const exited = new Promise((done) => jvm.once("exit", done));
  await once(jvm, "spawn").finally(() => log.close());
  jvm.unref();
  (jvm.stdin as Socket).unref();

  const stop = async (): Promise<void> => {
    jvm.ref();
    jvm.kill("SIGKILL");
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  const failure = await startFailure(jvm, port, startTimeout);
  if (failure !== undefined) {
    const lines = (await readFile(logFile, "utf8")).split("\n").filter((line) => !line.startsWith("\t"));
    await stop();
    throw new HqlError(`${ENGINES[engine].title} ${failure}. Its log ends:\n${lines.slice(-20).join("\n")}`);
  }
  return { engine, url: urlOf(port, password, settings), port, password, pid: jvm.pid as number, folder, stop };
}
