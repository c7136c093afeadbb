import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { type Sources, shownPath } from "../files.js";
import type { Place } from "../report.js";
import { isUserFile } from "./library.js";

const FRAME = /^\s+at (?:async )?(?:(.*?) \()?(.+):(\d+):\d+\)?$/;

/**
 * The user's line that led to an error. Loading keeps a file's lines but not its columns, so the column is that of
 * the method called, if the line names it once, and else the line's first.
 */
export function placeInStack(error: unknown, sources: Sources): Place | undefined {
  let called = "";
  for (const text of error instanceof Error ? (error.stack ?? "").split("\n") : []) {
    const [, name = "", location, line] = FRAME.exec(text) ?? [];
    if (location === undefined) continue;
    const path = location.startsWith("file:") ? fileURLToPath(location) : location;
    if (!isAbsolute(path) || !isUserFile(path)) {
      called = /\w*(?=\]?$)/.exec(name)?.[0] ?? "";
      continue;
    }
    const place = { file: shownPath(path), line: Number(line) };
    const code = sources.line(place);
    const calls = called === "" ? [] : [...code.matchAll(new RegExp(String.raw`\b${called}\(`, "g"))];
    return { ...place, column: 1 + (calls.length === 1 ? (calls[0]?.index ?? 0) : Math.max(0, code.search(/\S/))) };
  }
  return undefined;
}
