import { type Command, InvalidArgumentError, Option } from "commander";
import type { Config } from "../config/config.js";
import { type Diagnostic, formatDiagnostic } from "../parse/diagnostic.js";

/** Where a command writes, and how it ends. Results go to `out`, everything about them to `err`. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  /** Shows one line of progress in place of the last. It does nothing off a terminal, or early in a run. */
  progress(text: string): void;
  /** Makes the exit status 1: findings or failure. For wrong usage, status 2, call the command's `error`. */
  fail(): void;
}

/** Adds one command to the program. Its action imports what is heavy, so that every other command starts quickly. */
export type AddCommand = (program: Command, terminal: Terminal) => void;

/** A repeatable `--flag name=value`, collected into an object. */
export function pairsOption(flag: string, description: string): Option {
  return new Option(`${flag} <name=value>`, description).argParser(
    (pair, pairs: Record<string, string> | undefined) => {
      const equals = pair.indexOf("=");
      if (equals < 1) throw new InvalidArgumentError("Write it as name=value.");
      return { ...pairs, [pair.slice(0, equals)]: pair.slice(equals + 1) };
    },
  );
}

/** The config that `--config` names, or the nearest one. */
export async function configOf(command: Command): Promise<Config> {
  const { loadConfig } = await import("../config/load.js");
  return loadConfig(command.optsWithGlobals<{ config?: string }>().config);
}

export function printDiagnostics(terminal: Terminal, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) terminal.err(formatDiagnostic(diagnostic));
}

/** `1 table`, `2 tables` */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
