import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addEmit } from "./emit.js";
import { addGenerate } from "./generate.js";
import { addImport } from "./import.js";
import { addInit } from "./init.js";
import { addReview } from "./review.js";
import { addRun } from "./run.js";
import type { AddCommand } from "./shared.js";
import { type Stream, StreamTerminal } from "./terminal.js";

const COMMANDS: readonly AddCommand[] = [addInit, addGenerate, addEmit, addRun, addReview, addImport];

/** What a user can put right is shown as a message; anything else is a fault here, and needs its stack. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const expected = /^(?:Hql|Hive|Job)Error$/.test(error.name) || "syscall" in error;
  return expected ? error.message : (error.stack ?? error.message);
}

/** Runs the command line and gives its exit status: 0 fine, 1 findings or failure, 2 wrong usage. */
export async function runCli(
  args: readonly string[],
  stdout: Stream = process.stdout,
  stderr: Stream = process.stderr,
): Promise<number> {
  const terminal = new StreamTerminal(stdout, stderr);
  const program = new Command("typed-hql")
    .description(manifest.description)
    .version(manifest.version)
    .option("--config <file>", "the config to use (default: the nearest typed-hql.config.ts)")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride();
  for (const add of COMMANDS) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return terminal.failed ? 1 : 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    terminal.err(`error: ${describe(error)}`);
    return 1;
  } finally {
    terminal.clearProgress();
  }
}
