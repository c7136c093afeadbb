import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { type Command, Option } from "commander";
import { DIALECTS, type DialectName } from "../dialect/dialects.js";
import { FORMATS, type Format, formatOfFile } from "../review/formats/index.js";
import type { ReviewOptions } from "../review/options.js";
import { SEVERITIES, type Severity } from "../review/rules.js";
import { type AddCommand, pairsOption } from "./shared.js";

interface Flags {
  readonly config?: string;
  readonly ddl?: string[];
  readonly base?: string;
  readonly format?: Format;
  readonly out?: string[];
  readonly url?: string | true;
  readonly user?: string;
  readonly param?: Record<string, string>;
  readonly var?: Record<string, string>;
  readonly database?: Record<string, string>;
  readonly dialect?: DialectName;
  readonly encoding?: string;
  readonly baseline?: string | false;
  readonly updateBaseline?: boolean;
  readonly failOn: Severity | "never";
  readonly quiet?: boolean;
  readonly verbose?: boolean;
}

/** Relative paths mean the same inside the copy that `--base` makes. */
function local(path: string): string {
  return path.startsWith("!") ? `!${local(path.slice(1))}` : relative(".", path).replaceAll("\\", "/") || ".";
}

function optionsReader(given: readonly string[], flags: Flags): () => Promise<ReviewOptions> {
  const [paths, ddl, file] = [given.map(local), flags.ddl?.map(local), flags.config && local(flags.config)];
  return async () => {
    const config = await (await import("../config/load.js")).loadConfig(file);
    return {
      ...config,
      paths: paths.length > 0 ? paths : (config.jobs ?? []),
      project: paths.length > 0 ? undefined : dirname(file ?? "."),
      ddl: ddl ?? config.ddl,
      url: flags.url === true ? config.url : flags.url,
      params: flags.param,
      variables: { ...config.variables, ...flags.var },
      databases: { ...config.databases, ...flags.database },
      dialect: flags.dialect ?? config.dialect,
      encoding: flags.encoding ?? config.encoding,
    };
  };
}

function filesToWrite({ out = [], format }: Flags, command: Command): [string, Format][] {
  const endings = Object.values(FORMATS).map(({ ending }) => ending);
  return out.map((file) => [
    file,
    (out.length === 1 && format) ||
      (formatOfFile(file) ??
        command.error(`error: --out ${file} needs --format, or a name ending in ${endings.join(", ")}`)),
  ]);
}

export const addReview: AddCommand = (program, terminal) => {
  const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  program
    .command("review")
    .description("check jobs and HQL files, and show what each does to the warehouse")
    .argument("[paths...]", "job files, HQL files, folders or globs")
    .option("--ddl <path>", "the DDL that HQL files are checked against; repeatable", repeated)
    .option("--base <ref>", "show only what has changed since this Git branch or commit")
    .addOption(new Option("--format <name>", "the report's format (default: text)").choices(Object.keys(FORMATS)))
    .option("--out <file>", "write the report here, in the format that the name ends in; repeatable", repeated)
    .option("--url [url]", "ask this server, or the config's, for the partitions and bytes that each job would read")
    .option("--user <name>", "who logs in; the password is read from TYPED_HQL_PASSWORD")
    .addOption(pairsOption("--param", "a parameter of the jobs; repeatable"))
    .addOption(pairsOption("--var", "a value for ${name} in HQL and DDL files; repeatable"))
    .addOption(pairsOption("--database", "use another database for one of the schema's; repeatable"))
    .addOption(
      new Option("--dialect <name>", "the engine to write for (default: hive3)").choices(Object.keys(DIALECTS)),
    )
    .option("--encoding <name>", "the encoding of HQL and DDL files (default: utf-8)")
    .option("--baseline <file>", "findings to accept (default: typed-hql.baseline.json, if there is one)")
    .option("--no-baseline", "show the accepted findings too")
    .addOption(new Option("--update-baseline", "accept the findings that there are now").conflicts("base"))
    .addOption(
      new Option("--fail-on <severity>", "the least severity that fails")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .addOption(new Option("--quiet", "in text, show only the findings").conflicts("verbose"))
    .option("--verbose", "in text, show each job's HQL and lineage too")
    .action(async (given: string[], _: unknown, command: Command) => {
      const flags = command.optsWithGlobals<Flags>();
      const { base, baseline, updateBaseline, failOn } = flags;
      const files = filesToWrite(flags, command);
      if (updateBaseline && baseline === false)
        command.error("error: give --update-baseline or --no-baseline, not both");
      const reread = optionsReader(given, flags);
      const options = await reread();
      if (options.paths.length === 0) command.error("error: give job files or HQL files, or set `jobs` in the config");
      if (flags.url && !options.url) command.error("error: give --url a value, or set `url` in the config");
      const server = options.url
        ? { url: options.url, user: flags.user, password: process.env.TYPED_HQL_PASSWORD || undefined }
        : undefined;
      const { review } = await import("../review/review.js");
      const report = await review({ options, reread, server, base, baseline, updateBaseline });
      const detail = flags.quiet ? "findings" : flags.verbose ? "full" : undefined;
      for (const [file, format] of files) {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, `${await FORMATS[format].print(report, { detail })}\n`);
      }
      const colour = process.stdout.isTTY && process.stdout.hasColors();
      terminal.out(await FORMATS[(files.length === 0 && flags.format) || "text"].print(report, { detail, colour }));
      const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn as Severity) + 1);
      if (report.findings.some(({ severity }) => failing.includes(severity))) terminal.fail();
    });
};
