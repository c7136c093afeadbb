// What one statement leaves behind for the next: variables, settings, the current database, functions and tables.

import type { Setting } from "../../../dialect/setting.js";
import { settingProblem } from "../../../dialect/settings/check.js";
import { changesResult } from "../../../dialect/settings/typed.js";
import { sendingProblem } from "../../../dialect/settings/values.js";
import type { Statement as Plan } from "../../../plan/statement.js";
import { type Lexed, tokenize } from "../../lexer.js";
import { assignmentOf, type Comment, type Statement, withinLimit } from "../../script.js";
import { K, T } from "../../tokens.js";
import { substitute, type Variables, variablesIn } from "../../variables.js";
import { parseStatement } from "../grammar/statements.js";
import { resolveDefinition } from "./definitions.js";
import { pathValue } from "./literals.js";
import { type Reading, ResolveError } from "./reading.js";
import { resolveStatement } from "./statements.js";

/** Commands that change no table and whose output is for a person. */
const SILENT = new Set(["show", "describe", "desc", "explain", "list", "refresh", "uncache"]);
/** Beeline takes it with a `!`. */
const EXIT = /^(?:!\s*)?(?:exit|quit)$/i;
const ECHO = /^!\s*echo\b[^<>|&`]*$/;
const OUTSIDE: ReadonlyMap<string, string> = new Map(
  Object.entries({ "!": "A shell command", dfs: "A dfs command", source: "SOURCE" }),
);
const RESOURCE = /^add\s+(jar|file|archive)s?\s+([\s\S]+)$/i;

function isRoutine({ tokens }: Lexed): boolean {
  return tokens
    .slice(1, 5)
    .some(
      ({ tokenType }, i) => (tokenType === K.FUNCTION || tokenType === K.MACRO) && tokens[i]?.tokenType !== K.TABLE,
    );
}

const COMPARISONS = new Set([T.Lt, T.LtEq, T.Gt, T.GtEq, T.NotEq]);

/** Whether an ALTER TABLE adds or drops partitions by their values. One that drops a range stays as text. */
function changesPartitions({ tokens }: Lexed): boolean {
  if (tokens.some(({ tokenType }) => COMPARISONS.has(tokenType))) return false;
  const at = tokens.findIndex(({ tokenType }) => tokenType === K.PARTITION);
  const before = tokens[at - 1]?.tokenType;
  return tokens[at + 1]?.tokenType === T.LParen && (before === K.ADD || before === K.DROP || before === K.EXISTS);
}

export class Session {
  private readonly variables: Map<string, string>;
  private readonly settings = new Map<string, Setting>();
  private ended = false;

  constructor(
    private readonly reading: Reading,
    variables: Variables,
    private readonly comments: Comment[],
  ) {
    this.variables = new Map(variables);
  }

  /** The plans of one statement: none for a SET, and more than one where the plan has no single form for it. */
  read(statement: Statement): Plan[] {
    withinLimit(statement);
    const plans = this.command(statement) ? [] : this.plans(statement);
    if (this.settings.size === 0) return plans;
    const settings = [...this.settings.values()];
    return plans.map((plan) => this.reading.like({ ...plan, settings }, plan));
  }

  private filled({ text, start }: Pick<Statement, "text" | "start">): string {
    return substitute(text, start, this.variables).text;
  }

  /** Runs a statement that is plain text and not HQL; `false` for any other. */
  private command(statement: Statement): boolean {
    const { verb, text } = statement;
    if (this.ended || EXIT.test(text)) {
      if (this.ended) this.reading.note("This statement is left out: the script exits before it.", statement);
      this.ended = true;
      return true;
    }
    if (ECHO.test(text)) {
      this.reading.note("The shell's echo is left out: it changes nothing.", statement);
      return true;
    }
    const outside = OUTSIDE.get(verb);
    if (outside !== undefined) throw new ResolveError(`${outside} is not HQL. Run it from the scheduler.`, statement);
    if (verb === "set") this.set(statement);
    else if (verb === "reset") this.reset(statement.text.toLowerCase().split(/\s+/).slice(1));
    else if (verb === "add") this.add(statement);
    else if (SILENT.has(verb)) this.reading.note(`${verb.toUpperCase()} is left out: it changes nothing.`, statement);
    else return false;
    return true;
  }

  private reset(keys: readonly string[]): void {
    if (keys.length === 0) this.settings.clear();
    for (const key of keys) this.settings.delete(key);
  }

  private set(statement: Statement): void {
    const assignment = assignmentOf(statement.text);
    if (assignment === undefined) return;
    const { key, variable } = assignment;
    const filled = this.filled({ text: assignment.value, start: statement.end - assignment.value.length });
    // In `SET day='${day}'` the inner one is the caller's, and must not be filled in with the outer.
    let value = filled;
    for (const use of variablesIn(filled).reverse()) {
      value = `${value.slice(0, use.index)}\${given:${use.name.replace(/^given:/, "")}}${value.slice(use.index + use.length)}`;
    }
    this.variables.set(variable, value);
    if (/^(hivevar|env|system):/.test(key) || !key.includes(".")) return;
    const problem = value === filled ? (sendingProblem(variable, value) ?? settingProblem(variable, value)) : undefined;
    if (problem !== undefined) this.reading.report("invalid-setting", "error", problem, statement);
    const cause = value === filled ? problem : "A setting cannot be a parameter: give its value with --var.";
    if (cause !== undefined) this.reading.note(`SET ${variable}=${filled} is left out. ${cause}`, statement);
    else this.settings.set(variable, { key: variable, value, required: changesResult(variable) });
  }

  private add(statement: Statement): void {
    const [, kind, paths = ""] = RESOURCE.exec(this.filled(statement)) ?? [];
    if (kind === undefined) throw new ResolveError("Expected JAR, FILE or ARCHIVE after ADD.", statement);
    for (const path of paths.split(/\s+/).map((each) => each.replace(/^(['"])(.*)\1$/, "$2"))) {
      if (kind.toLowerCase() === "jar") this.reading.jars.push(path);
      else this.reading.files.push(pathValue(this.reading, path));
    }
  }

  private plans(statement: Statement): Plan[] {
    const lexed = tokenize(statement, this.variables);
    for (const comment of lexed.comments) this.comments.push(comment);
    const verb = lexed.tokens[0]?.tokenType;
    if (verb === undefined) return [];
    const defines =
      verb === K.USE ||
      verb === K.DROP ||
      (verb === K.CREATE && !isRoutine(lexed)) ||
      (verb === K.ALTER && !changesPartitions(lexed));
    return defines
      ? resolveDefinition(lexed, this.reading)
      : resolveStatement(parseStatement(lexed), lexed, this.reading);
  }
}
