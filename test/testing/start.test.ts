import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startLocalHive } from "typed-hql/testing";
import { afterEach, beforeEach, expect, test, vi } from "vitest";

let home = "";

/** Puts a shell script on the otherwise empty PATH. */
const program = (name, script) => writeFileSync(join(home, "bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const java = (release) => program("java", `echo "java.specification.version = ${release}" >&2`);

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "typed-hql-start-"));
  mkdirSync(join(home, "bin"));
  for (const name of ["JAVA_HOME", "JAVA8_HOME", "JAVA17_HOME", "SPARK_HOME", "TYPED_HQL_TEST_URL"])
    vi.stubEnv(name, "");
  vi.stubEnv("PATH", join(home, "bin"));
  vi.stubEnv("TYPED_HQL_CACHE", join(home, "cache"));
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

test("says that Java is missing", async () => {
  await expect(startLocalHive()).rejects.toThrow(/Hive 4.1.0 needs a JDK of Java 17.*no java on PATH.*JAVA17_HOME/);
  await expect(startLocalHive({ javaHome: "/no/jdk" })).rejects.toThrow("/no/jdk/bin/java does not exist");
});

test("says that Java is the wrong release", async () => {
  java("1.8");
  await expect(startLocalHive()).rejects.toThrow("but java is Java 8");
  java("17");
  await expect(startLocalHive({ engine: "hive3" })).rejects.toThrow(/needs a JDK of Java 8, but.*JAVA8_HOME/);
});

test("says that Maven or Python is missing", async () => {
  java("17");
  await expect(startLocalHive()).rejects.toThrow("no mvn on PATH");
  await expect(startLocalHive({ engine: "spark" })).rejects.toThrow("no python3 on PATH");
});

test("a failed download shows Maven's words and leaves nothing in the cache", async () => {
  java("17");
  program("mvn", "echo '[ERROR] Could not transfer artifact'; exit 1");
  await expect(startLocalHive()).rejects.toThrow("mvn failed:\n[ERROR] Could not transfer artifact");
  expect(readdirSync(join(home, "cache"))).toEqual([]);
});

test("starts that race leave one whole cache entry, which later starts reuse", async () => {
  java("17");
  writeFileSync(join(home, "hive.jar"), "");
  program("mvn", `printf ${home}/hive.jar > classpath`);
  const start = () => expect(startLocalHive()).rejects.toThrow("comes without javac");
  await Promise.all([start(), start(), start()]);
  program("mvn", "exit 1");
  await start();
  const entries = readdirSync(join(home, "cache"));
  expect(entries).toHaveLength(1);
  expect(readdirSync(join(home, "cache", entries[0], "jars"))).toEqual(["000-hive.jar"]);
});

test("refuses options that cannot work", async () => {
  java("17");
  await expect(startLocalHive({ engine: "hive1" })).rejects.toThrow("Use hive4, hive3, hive2, spark");
  await expect(startLocalHive({ iceberg: true })).rejects.toThrow("The local hive4 has no Iceberg");
  await expect(startLocalHive({ engine: "spark", transactions: true })).rejects.toThrow("Spark has no ACID tables");
  await expect(startLocalHive({ jars: ["/no/udf.jar"] })).rejects.toThrow("The jar /no/udf.jar does not exist");
  vi.stubEnv("SPARK_HOME", home);
  await expect(startLocalHive({ engine: "spark" })).rejects.toThrow("holds no Spark with a Thrift server");
});
