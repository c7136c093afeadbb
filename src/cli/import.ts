import type { Command } from "commander";
import { type AddCommand, configOf, counted, pairsOption, printDiagnostics } from "./shared.js";

interface Flags {
  readonly ddl?: string[];
  readonly out: string;
  readonly var?: Record<string, string>;
  readonly encoding?: string;
  readonly defaultDatabase?: string;
}

export const addImport: AddCommand = (program, terminal) => {
  program
    .command("import")
    .description("turn HQL files into TypeScript jobs, and write their schema")
    .argument("<paths...>", "HQL files, folders or globs")
    .option("--ddl <path>", "the DDL of the tables they use; repeatable", (path, earlier: string[] = []) => [
      ...earlier,
      path,
    ])
    .requiredOption("--out <dir>", "the folder to write the jobs to")
    .addOption(pairsOption("--var", "a fixed value for ${name}, which otherwise becomes a parameter; repeatable"))
    .option("--encoding <name>", "the encoding of the files (default: utf-8)")
    .option("--default-database <name>", "the database of tables whose DDL names none")
    .action(async (paths: string[], { out, var: variables, ...flags }: Flags, command: Command) => {
      const loaded = await configOf(command);
      // Other DDL than the config's gives another schema, which must not replace the project's.
      const { out: _schema, tables: _tables, include: _include, exclude: _exclude, ...general } = loaded;
      const config = { ...(flags.ddl ? general : loaded), ...flags, variables: { ...loaded.variables, ...variables } };
      if (!config.ddl?.length && !config.url) command.error("error: give --ddl <path>, or set `ddl` in the config");
      const { importHql } = await import("../../codegen/import/import-hql.js");
      const { jobs, failed, diagnostics } = await importHql({ paths, out, config });
      printDiagnostics(terminal, diagnostics);
      const waivers = jobs.reduce((sum, job) => sum + job.waivers, 0);
      const review = waivers === 0 ? "" : `, with ${counted(waivers, "waiver")} that \`typed-hql review\` lists`;
      terminal.out(`Imported ${counted(jobs.length, "file")} into ${out}${review}.`);
      if (failed.length === 0) return;
      terminal.err(`${counted(failed.length, "file")} could not be imported.`);
      terminal.fail();
    });
};
