import type { Config } from "../../src/config/config.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";

export type Named = Pick<TableDefinition, "database" | "name">;

/** `*` stands for any run of characters. Taking the first place where each piece fits needs no backtracking. */
function wildcard(pattern: string): (text: string) => boolean {
  const [head = "", ...pieces] = pattern.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return (text) => text === head;
  return (text) => {
    let at = text.startsWith(head) ? head.length : -1;
    for (const piece of pieces) {
      const found = at < 0 ? -1 : text.indexOf(piece, at);
      at = found < 0 ? -1 : found + piece.length;
    }
    return at >= 0 && at <= text.length - tail.length && text.endsWith(tail);
  };
}

/** `database.table` with `*` in either part, or `table` for any database. Letter case does not count. */
export class TablePattern {
  readonly matchesDatabase: (database: string) => boolean;
  private readonly matchesName: (name: string) => boolean;
  /** Whether it names one table, not a family. */
  readonly exact: boolean;
  /** Whether any table has matched it. */
  used = false;

  constructor(readonly text: string) {
    const pattern = text.toLowerCase();
    const dot = pattern.indexOf(".");
    this.matchesDatabase = wildcard(dot < 0 ? "*" : pattern.slice(0, dot));
    this.matchesName = wildcard(pattern.slice(dot + 1));
    this.exact = dot >= 0 && !pattern.includes("*");
  }

  matches(table: Named): boolean {
    const matched = this.matchesName(table.name) && this.matchesDatabase(table.database ?? "default");
    this.used ||= matched;
    return matched;
  }
}

/** The config's `include` and `exclude`. */
export class Selection {
  private readonly include: readonly TablePattern[] | undefined;
  private readonly exclude: readonly TablePattern[];

  constructor(config: Pick<Config, "include" | "exclude">) {
    this.include = config.include?.map((text) => new TablePattern(text));
    this.exclude = (config.exclude ?? []).map((text) => new TablePattern(text));
  }

  readonly has = (table: Named): boolean => {
    // Every pattern is asked, so that one which only repeats another still counts as used.
    const anyMatches = (patterns: readonly TablePattern[]): boolean =>
      patterns.filter((each) => each.matches(table)).length > 0;
    const excluded = anyMatches(this.exclude);
    return (this.include === undefined || anyMatches(this.include)) && !excluded;
  };

  /** Whether a database must be listed. One that `exclude` takes whole may be one that the user cannot open. */
  mayHave(database: string): boolean {
    if (this.exclude.some((pattern) => pattern.matches({ database, name: "*" }))) return false;
    return this.include?.some((pattern) => pattern.matchesDatabase(database)) ?? true;
  }

  /** Whether `include` spells out this database. */
  names(database: string): boolean {
    return this.include?.some(({ text }) => text.toLowerCase().startsWith(`${database}.`)) ?? false;
  }

  /** A message for each pattern that has matched nothing. */
  unused(): string[] {
    const messages = (option: string, patterns: readonly TablePattern[]): string[] =>
      patterns
        .filter(({ used }) => !used)
        .map(({ text }) => `${option} has "${text}", which matches no table. Correct or remove it.`);
    return [...messages("include", this.include ?? []), ...messages("exclude", this.exclude)];
  }
}
