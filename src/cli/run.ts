import { type Command, InvalidArgumentError, Option } from "commander";
import { DIALECTS } from "../dialect/dialects.js";
import type { RunFlags } from "./run-job.js";
import { FORMATS } from "./run-output.js";
import { type AddCommand, configOf, pairsOption } from "./shared.js";

const LONGEST_TIMEOUT_SECONDS = 2_000_000;

function milliseconds(seconds: string): number {
  const value = Number(seconds);
  if (value > 0 && value <= LONGEST_TIMEOUT_SECONDS) return Math.ceil(value * 1000);
  throw new InvalidArgumentError(`Give a number of seconds, above 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
}

export const addRun: AddCommand = (program, terminal) => {
  program
    .command("run")
    .description("run a job on HiveServer2 or Spark's Thrift server")
    .argument("<file>", "the file that exports the job")
    .option("--job <name>", "which export to run, if the file has several jobs")
    .option("--url <url>", "the server, as jdbc:hive2://host:10000/database")
    .option("--user <name>", "who logs in; the password is read from TYPED_HQL_PASSWORD")
    .addOption(pairsOption("--param", "a parameter of the job; repeatable"))
    .addOption(pairsOption("--database", "use another database for one of the schema's; repeatable"))
    .addOption(pairsOption("--set", "a setting for every statement, such as the queue; repeatable"))
    .addOption(
      new Option("--dialect <name>", "the engine to write for (default: the server's)").choices(Object.keys(DIALECTS)),
    )
    .addOption(new Option("--format <name>", "how to print the rows of queries").choices(FORMATS).default("table"))
    .option("--no-formula-guard", "in CSV, do not put ' before text that a spreadsheet would run")
    .option("--timeout <seconds>", "cancel the job after this long", milliseconds)
    .option("--log", "show the server's log")
    .option(
      "--dry-run",
      "print the statements and run none; a server, if given, supplies the dialect and the latest partitions",
    )
    .action(async (file: string, flags: RunFlags, command: Command) => {
      const config = await configOf(command);
      if (!(flags.url ?? config.url) && !flags.dryRun)
        command.error("error: give --url <url>, or set `url` in the config");
      const { runJobFile } = await import("./run-job.js");
      await runJobFile(file, flags, config, terminal, (problem) => command.error(`error: ${problem}`));
    });
};
