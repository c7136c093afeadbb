import { join } from "node:path";
import { type Command, Option } from "commander";
import { DIALECTS, type DialectName } from "../dialect/dialects.js";
import { type AddCommand, configOf, counted, pairsOption } from "./shared.js";

interface Flags {
  readonly job?: string;
  readonly out?: string;
  readonly param?: Record<string, string>;
  readonly database?: Record<string, string>;
  readonly dialect?: DialectName;
  readonly check?: boolean;
  readonly variables?: boolean;
}

export const addEmit: AddCommand = (program, terminal) => {
  program
    .command("emit")
    .description("print the HQL of jobs, or write one script for each")
    .argument("[paths...]", "job files, folders or globs")
    .option("--job <name>", "only the job exported under this name")
    .option("--out <dir>", "write <job>.hql files here")
    .addOption(pairsOption("--param", "a job's parameter; those left out become ${hivevar:…}; repeatable"))
    .addOption(pairsOption("--database", "use another database for one of the schema's; repeatable"))
    .addOption(
      new Option("--dialect <name>", "the engine to write for (default: hive3)").choices(Object.keys(DIALECTS)),
    )
    .option("--check", "write nothing; fail with a diff if the scripts in --out are out of date")
    .addOption(
      new Option("--variables", "print the values of one job's variables as JSON, for a scheduler").conflicts("out"),
    )
    .action(async (given: string[], flags: Flags, command: Command) => {
      const { out, job, check = false, variables = false } = flags;
      if (check && out === undefined) command.error("error: --check needs --out <dir>, the scripts to compare with");
      const config = await configOf(command);
      const paths = given.length > 0 ? given : (config.jobs ?? []);
      if (paths.length === 0) command.error("error: give job files, or set `jobs` in the config");
      const { emitJobs, plainName, writeScripts } = await import("../../codegen/emit.js");
      const databases = { ...config.databases, ...flags.database };
      const options = { dialect: flags.dialect ?? config.dialect, params: flags.param, databases };
      const { emitted, errors } = await emitJobs({ paths, job, variables, severities: config.review }, options);
      if (errors.length > 0) {
        for (const error of errors) terminal.err(`error: ${error}`);
        return terminal.fail();
      }
      if (variables && emitted.length > 1)
        command.error(`error: --variables takes one job, but found ${emitted.length}; choose with --job`);
      if (out === undefined) {
        const scripts = emitted.map(({ found, text }) =>
          emitted.length > 1 ? `-- ${plainName(found)}\n${text}` : text,
        );
        return terminal.out(scripts.join("\n").trimEnd());
      }
      const { written, removed, diffs } = writeScripts(emitted, out, {
        check,
        all: given.length === 0 && job === undefined,
      });
      const changed = [...written, ...removed].map((name) => join(out, name));
      if (changed.length === 0) return terminal.out(`${out} is up to date: ${counted(emitted.length, "job")}.`);
      if (!check) return terminal.out(`Emitted ${counted(emitted.length, "job")} in ${out}.`);
      for (const diff of diffs) terminal.out(diff);
      terminal.err(`Out of date: ${changed.join(", ")}. Run \`typed-hql emit\`.`);
      terminal.fail();
    });
};
