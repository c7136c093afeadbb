import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { JitiOptions, TransformOptions } from "jiti";
import { HqlError } from "../schema/error.js";
import type { Config } from "./config.js";
import { validConfig } from "./validate.js";

export const CONFIG_FILE = "typed-hql.config.ts";
const CONFIG_FILES = [CONFIG_FILE, ...["mts", "cts", "js", "mjs", "cjs"].map((end) => `typed-hql.config.${end}`)];

/** The nearest config in this folder or above it, going no higher than the package. */
function findConfig(folder: string): string | undefined {
  const found = CONFIG_FILES.map((name) => join(folder, name)).find(existsSync);
  const atTop = dirname(folder) === folder || existsSync(join(folder, "package.json"));
  return found !== undefined || atTop ? found : findConfig(dirname(folder));
}

export type ImportModule = (file: string) => Promise<Record<string, unknown>>;

/** jiti tries about 180 other paths before it takes `./a.js` to mean `./a.ts`, which is most of a job's loading. */
function withTrueEndings({ source, filename = "" }: TransformOptions): string {
  return source.replace(/(?<= from ["'])(\.\.?\/[^"'\n]*)\.js(?=["'])/g, (written, stem: string) => {
    const path = resolve(dirname(filename), stem);
    return existsSync(`${path}.ts`) && !existsSync(`${path}.js`) ? `${stem}.ts` : written;
  });
}

/**
 * A function that runs users' TypeScript or JavaScript files. Their "typed-hql" is this copy, so it need not be
 * installed there. With `once`, a module that many files import, such as the schema, runs only once in this process.
 * The text of each file that is loaded goes into `code`.
 */
export async function userModuleImporter(once: boolean, code?: Map<string, string>): Promise<ImportModule> {
  const [{ createJiti }, library] = await Promise.all([import("jiti"), import("../index.js")]);
  const caching = createJiti(resolve(CONFIG_FILE));
  const options: JitiOptions = {
    virtualModules: { "typed-hql": library },
    moduleCache: once,
    tsconfigPaths: true,
    fsCache: false,
    transform(file) {
      if (file.filename !== undefined) code?.set(file.filename, file.source);
      return { code: caching.transform({ ...file, source: withTrueEndings(file) }) };
    },
  };
  return (file) => createJiti(resolve(file), options).import(resolve(file));
}

export async function importUserModule(file: string): Promise<Record<string, unknown>> {
  return (await userModuleImporter(false))(file);
}

/**
 * Loads and checks `file`, or else the nearest `typed-hql.config.ts`; with neither, the config is empty. Its paths
 * come back relative to the working directory.
 *
 * @example
 * const result = await generate(await loadConfig());
 */
export async function loadConfig(file?: string): Promise<Config> {
  const path = file ?? findConfig(process.cwd());
  if (path === undefined) return {};
  const shown = relative(".", path);
  if (!existsSync(path))
    throw new HqlError(`There is no config at ${shown}. Check the path, or run \`typed-hql init\`.`);
  const loaded = await importUserModule(path).catch((cause: unknown) => {
    throw new HqlError(`${shown} could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
  });
  if (!("default" in loaded) && !/\.c?js$|\.cts$/.test(path)) {
    throw new HqlError(`${shown} has no default export. Write \`export default defineConfig({ … })\`.`);
  }
  const config = validConfig(loaded.default, shown);
  const rebase = (entry: string): string =>
    entry.startsWith("!")
      ? `!${rebase(entry.slice(1))}`
      : relative(".", resolve(dirname(path), entry)).replaceAll("\\", "/") || ".";
  return {
    ...config,
    ...(config.ddl && { ddl: config.ddl.map(rebase) }),
    ...(config.jobs && { jobs: config.jobs.map(rebase) }),
    ...(config.out && { out: rebase(config.out) }),
  };
}
