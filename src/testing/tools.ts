import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { HqlError } from "../schema/error.js";
import type { Engine } from "./engines.js";

const TOOL_TIMEOUT_MS = 30 * 60_000;
const JAVA_RELEASE = /java\.specification\.version = (?:1\.)?(\d+)/;

export interface Tool {
  readonly command: string;
  /** What to say when it is not installed. */
  readonly missing: string;
}

/** Runs a program to its end and returns all that it printed. */
export function runTool(tool: Tool, args: readonly string[], cwd?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(tool.command, args, { cwd, timeout: TOOL_TIMEOUT_MS, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      const output = `${stdout}${stderr}`;
      if (error === null) resolve(output);
      else if (error.code === "ENOENT") reject(new HqlError(tool.missing, { cause: error }));
      else reject(new HqlError(`${tool.command} failed:\n${output.trim().slice(-3000)}`, { cause: error }));
    });
  });
}

export interface Jdk {
  readonly release: number;
  readonly java: string;
  readonly javac: Tool;
}

/** Finds a JDK that the engine runs on: the one given, else that of a variable such as JAVA8_HOME, JAVA_HOME or PATH. */
export async function findJdk(engine: Engine, javaHome: string | undefined): Promise<Jdk> {
  const [oldest, newest] = engine.java;
  const variable = `JAVA${newest === 8 ? 8 : 17}_HOME`;
  const home = javaHome || process.env[variable] || process.env.JAVA_HOME;
  const java = home ? join(home, "bin", "java") : "java";
  const needs = `${engine.title} needs a JDK of Java ${oldest === newest ? oldest : `${oldest} to ${newest}`}`;
  const fix = `Install one, and name its folder in ${variable} or in the javaHome option.`;
  const missing = `${needs}, but ${home ? `${java} does not exist` : "there is no java on PATH"}. ${fix}`;
  const properties = await runTool({ command: java, missing }, ["-XshowSettings:properties", "-version"]);
  const release = Number(JAVA_RELEASE.exec(properties)?.[1]);
  if (!(release >= oldest && release <= newest)) throw new HqlError(`${needs}, but ${java} is Java ${release}. ${fix}`);
  const javac = home ? join(dirname(java), "javac") : "javac";
  return { release, java, javac: { command: javac, missing: `${needs}, but ${java} comes without javac. ${fix}` } };
}
