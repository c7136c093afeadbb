import type { Dialect } from "../dialect/dialects.js";
import { OWN_BUFFERS } from "../dialect/needs.js";
import type { Setting } from "../dialect/setting.js";
import type { Relation } from "../plan/bounds.js";
import type { Path } from "../plan/commands.js";
import type { Bindings } from "../plan/constants.js";
import type { Callee, Expression, Range } from "../plan/expression.js";
import type { Query } from "../plan/query.js";

/** What holds for a whole script. */
export interface Environment {
  readonly dialect: Dialect;
  readonly bindings: Bindings;
  /** The name that a database of the schema has in this run. */
  readonly renameDatabase: ((name: string) => string) | undefined;
  /** Whether Hive may wrap a whole number around, where by default the query fails. */
  readonly wrapsOverflow: boolean;
  /** The unbound values met so far, by variable name. */
  variables: Map<string, Variable> | undefined;
}

/** A value that a scheduler passes. One that names a database goes in as a name and not as text. */
export interface Variable {
  readonly value: Expression;
  readonly isName: boolean;
}

/** A range that expressions can read at this point in the text. */
export interface Visible {
  readonly range: Range;
  /** What it stands for, which can bound the values of its columns. */
  readonly relation?: Relation;
  /** As printed. It differs from the range's own where that would hide an outer one. */
  readonly alias: string;
  /** The alias and its dot. */
  readonly prefix: string;
  /** The columns read so far, kept if the source gets a subquery of its own. */
  readonly read: Set<string> | undefined;
  readonly next: Visible | undefined;
}

/** What a first printing of a statement found out too late to act on, for a second one. */
export interface Hindsight {
  /** Branches that occur more than once, and so must be CTEs. */
  readonly shared: ReadonlySet<Query>;
  /** Lower-case names of tables with no database, which a CTE would hide. */
  readonly tableNames: readonly string[];
}

export interface Cte {
  readonly name: string;
  readonly text: string;
  readers: number;
}

/** The state of printing one statement. */
export class Context {
  readonly dialect: Dialect;
  visible: Visible | undefined = undefined;
  /** A line break and the current indentation. */
  line: string = "\n";
  /** In the order in which they must be defined. */
  ctes: Map<Query, Cte> | undefined = undefined;
  cteNames: Set<string> | undefined = undefined;
  branches: Query[] | undefined = undefined;
  bareTables: string[] | undefined = undefined;
  settings: Setting[] | undefined = undefined;
  /** User functions and script files, to register before the statement. */
  functions: Set<Callee> | undefined = undefined;
  files: Path[] | undefined = undefined;
  /** What each check on the rows means when it fails. */
  failures: string[] | undefined = undefined;
  /** For a statement that can have no WITH clause. */
  inlineCtes: boolean = false;
  checksOverflow: boolean;
  /** Whether Hive will run it in tasks that work on batches of rows. */
  vectorized: boolean = false;
  joins: number = 0;
  /** Whether a join keeps rows that have no match. */
  padsRows: boolean = false;
  joinsNullSafe: boolean = false;
  /** Whether it holds a clause for which Hive sets its cost-based optimizer aside. */
  skipsCostOptimizer: boolean = false;
  private choices: number = 0;

  constructor(
    readonly environment: Environment,
    /** Prints a query at the current indentation. It is passed in so that expressions need not import queries. */
    readonly printQuery: (query: Query, context: Context) => string,
    readonly hindsight: Hindsight | undefined,
  ) {
    this.dialect = environment.dialect;
    this.checksOverflow = this.dialect.engine === "hive" && !environment.wrapsOverflow;
  }

  /** Asks for a setting. A required value wins over a tuning one, and otherwise the first stands. */
  set(setting: Setting): void {
    this.settings ??= [];
    const at = this.settings.findIndex(({ key }) => key === setting.key);
    if (at < 0) this.settings.push(setting);
    else if (setting.required && !this.settings[at]?.required) this.settings[at] = setting;
  }

  /** Counts the branches of conditionals. Any two may end up nested, once Hive has merged the subqueries. */
  noteChoices(count: number): void {
    this.choices += count;
    if (this.choices > 1 && this.dialect.name === "hive3") this.set(OWN_BUFFERS);
  }

  /** A query between brackets, on lines of its own. */
  bracketed(print: () => string): string {
    const outer = this.line;
    this.line = `${outer}  `;
    const text = `(${this.line}${print()}${outer})`;
    this.line = outer;
    return text;
  }
}
