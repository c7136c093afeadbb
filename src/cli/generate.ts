import { join } from "node:path";
import type { Command } from "commander";
import type { GenerateResult } from "../../codegen/generate.js";
import { type AddCommand, configOf, counted, pairsOption, printDiagnostics, type Terminal } from "./shared.js";

interface Flags {
  readonly var?: Record<string, string>;
  readonly url?: string;
  readonly out?: string;
  readonly check?: boolean;
}

function report(result: GenerateResult, out: string, check: boolean, terminal: Terminal): void {
  const { tables, written, removed, diagnostics } = result;
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  printDiagnostics(terminal, diagnostics);
  if (!result.ok) terminal.fail();
  if (errors > 0) terminal.err(`${counted(errors, "error")}. Nothing was written.`);
  else if (written.length + removed.length === 0)
    terminal.out(`${out} is up to date: ${counted(tables.length, "table")}.`);
  else if (check) {
    for (const line of result.drift) terminal.out(line);
    terminal.err(
      `Out of date: ${[...written, ...removed].map((name) => join(out, name)).join(", ")}. Run \`typed-hql generate\`.`,
    );
  } else {
    const stale = removed.length === 0 ? "" : `, and removed ${removed.join(", ")}`;
    terminal.out(`Generated ${counted(tables.length, "table")} in ${out}${stale}.`);
  }
}

export const addGenerate: AddCommand = (program, terminal) => {
  const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  program
    .command("generate")
    .description("write a typed schema from DDL files or from a server")
    .argument("[paths...]", "DDL files, folders or globs")
    .option("--out <dir>", "the folder to write the schema to")
    .addOption(pairsOption("--var", "a value for ${name} in the DDL; repeatable"))
    .option("--encoding <name>", "the encoding of the DDL files (default: utf-8)")
    .option("--default-database <name>", "the database of tables whose DDL names none")
    .option("--url <url>", "read tables and views from this HiveServer2")
    .option("--user <name>", "who logs in; the password is read from TYPED_HQL_PASSWORD")
    .option("--include <pattern>", "only tables that match, such as 'shop.*'; repeatable", repeated)
    .option("--exclude <pattern>", "leave out tables that match; repeatable", repeated)
    .option("--check", "write nothing; fail with a diff if the schema is out of date")
    .action(async (paths: string[], { var: variables, ...flags }: Flags, command: Command) => {
      if (paths.length > 0 && flags.url !== undefined) command.error("error: give DDL paths or --url, not both");
      const config = await configOf(command);
      const ddl = flags.url !== undefined ? [] : paths.length > 0 ? paths : (config.ddl ?? []);
      const options = { ...config, ...flags, ddl, variables: { ...config.variables, ...variables } };
      if (ddl.length === 0 && !options.url) command.error("error: give DDL paths or --url, or set `ddl` in the config");
      if (!options.out) command.error("error: give --out <dir>, or set `out` in the config");
      const { generate } = await import("../../codegen/generate.js");
      const result = await generate({
        ...options,
        password: process.env.TYPED_HQL_PASSWORD || undefined,
        onProgress: ({ step, done, total }) => terminal.progress(`${step} table ${done}${total ? ` of ${total}` : ""}`),
      });
      report(result, options.out, flags.check === true, terminal);
    });
};
