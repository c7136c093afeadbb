import { relative, sep } from "node:path";
import { readSources } from "../parse/files.js";
import type { Source } from "../parse/source.js";
import type { Place } from "./report.js";

const CODE_WIDTH = 160;

/** A path as reports show it. */
export function shownPath(path: string, from: string = "."): string {
  return relative(from, path).replaceAll(sep, "/");
}

export function startOf(file: string): Place {
  return { file: shownPath(file), line: 1, column: 1 };
}

/** The text of the files that findings point into. */
export class Sources {
  private readonly read = new Map<string, Source | undefined>();

  add(source: Source): void {
    this.read.set(shownPath(source.file), source);
  }

  get(file: string): Source | undefined {
    if (!this.read.has(file)) this.read.set(file, [...readSources([file], undefined, () => {})][0]);
    return this.read.get(file);
  }

  line({ file, line }: Pick<Place, "file" | "line">): string {
    return this.get(file)?.lineText(line) ?? "";
  }

  /** The line at a place; of a long one, the part round the column. */
  code(place: Place): string {
    const text = this.line(place);
    const start = Math.max(0, Math.min(place.column - CODE_WIDTH / 2, text.length - CODE_WIDTH));
    const end = start + CODE_WIDTH;
    return `${start > 0 ? "…" : ""}${text.slice(start, end).trim()}${end < text.length ? "…" : ""}`;
  }
}
