import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { HqlError } from "../schema/error.js";
import { ENGINES, type EngineName, SPARK_VERSION } from "./engines.js";
import { type Jdk, runTool } from "./tools.js";

/** Logging bridges that loop into Log4j 2's, and the jar that hive4's server.jar is cut from. */
const UNWANTED_JAR = /(slf4j-(reload4j|log4j12)|[\\/]log4j)-1\.[\d.]+\.jar$|-standalone\.jar$|\.pom$/;

/** A file that ships in the package's `engines` folder. */
export function resource(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("typed-hql/package.json")), "engines", ...path);
}

function cacheFolder(): string {
  const { TYPED_HQL_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(TYPED_HQL_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "typed-hql"));
}

/**
 * A cache entry, named by a hash of its inputs. It is built aside and renamed into place, so starts that race each
 * other, or are killed half way, never leave a partial one.
 */
async function cached(
  name: string,
  inputs: readonly string[],
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const entry = join(
    cacheFolder(),
    `${name}-${createHash("sha256").update(inputs.join("\0")).digest("hex").slice(0, 12)}`,
  );
  if (existsSync(entry)) return entry;
  await mkdir(dirname(entry), { recursive: true });
  const draft = await mkdtemp(`${entry}.draft-`);
  try {
    await build(draft);
    await rename(draft, entry);
  } catch (error) {
    if (!existsSync(entry)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return entry;
}

async function jarsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder);
  return names
    .filter((name) => name.endsWith(".jar"))
    .sort()
    .map((name) => join(folder, name));
}

/** The jars that one of the package's pom.xml files asks for. */
export async function mavenJars(name: string, title: string): Promise<string[]> {
  const pom = resource(name, "pom.xml");
  const maven = {
    command: "mvn",
    missing: `${title} is downloaded with Maven, but there is no mvn on PATH. Install Maven 3.6.3 or later.`,
  };
  const entry = await cached(name, [await readFile(pom, "utf8"), UNWANTED_JAR.source], async (folder) => {
    const work = join(folder, "work");
    const jars = join(folder, "jars");
    await Promise.all([mkdir(work), mkdir(jars)]);
    await copyFile(pom, join(work, "pom.xml"));
    await runTool(maven, ["-B", "-q", "package", "dependency:build-classpath", "-Dmdep.outputFile=classpath"], work);
    const resolved = (await readFile(join(work, "classpath"), "utf8")).split(delimiter);
    const wanted = [...(await jarsIn(work)), ...resolved.filter((jar) => !UNWANTED_JAR.test(jar))];
    // Copies outlive a cleaned Maven repository. The numbers keep Maven's order, which decides between duplicate classes.
    const copies = wanted.map((jar, i) => copyFile(jar, join(jars, `${String(i).padStart(3, "0")}-${basename(jar)}`)));
    await Promise.all(copies);
    await rm(work, { recursive: true });
  });
  return jarsIn(join(entry, "jars"));
}

async function sparkJars(): Promise<string[]> {
  const home = process.env.SPARK_HOME;
  if (home) {
    const jars = existsSync(join(home, "jars")) ? await jarsIn(resolve(home, "jars")) : [];
    if (jars.some((jar) => jar.includes("spark-hive-thriftserver"))) return jars;
    throw new HqlError(`SPARK_HOME is ${home}, which holds no Spark with a Thrift server. Correct it, or unset it.`);
  }
  const python = {
    command: "python3",
    missing: "Spark is downloaded with pip, but there is no python3 on PATH. Install Python, or set SPARK_HOME.",
  };
  const entry = await cached("spark", [SPARK_VERSION], async (folder) => {
    const work = join(folder, "work");
    const flags = ["--quiet", "--no-deps", "--no-compile", "--target", work];
    await runTool(python, ["-m", "pip", "install", ...flags, `pyspark==${SPARK_VERSION}`]);
    await rename(join(work, "pyspark", "jars"), join(folder, "jars"));
    await rm(work, { recursive: true });
  });
  return jarsIn(join(entry, "jars"));
}

/** The engine's class path, with our own few classes first. The first call downloads it. */
export async function install(engine: EngineName, jdk: Jdk): Promise<string[]> {
  const jars = await (engine === "spark" ? sparkJars() : mavenJars(engine, ENGINES[engine].title));
  const sources = (await readdir(resource("java"))).map((name) => resource("java", name));
  const texts = await Promise.all(sources.map((source) => readFile(source, "utf8")));
  const classes = await cached(`${engine}-classes`, [String(jdk.release), ...jars, ...texts], async (folder) => {
    await runTool(jdk.javac, ["-proc:none", "-nowarn", "-cp", jars.join(delimiter), "-d", folder, ...sources]);
  });
  return [classes, resource("services"), ...jars];
}
