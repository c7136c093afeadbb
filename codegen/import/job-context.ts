import type { ReadScript } from "../../src/parse/query/index.js";
import type { Expression, Range } from "../../src/plan/expression.js";
import type { Query } from "../../src/plan/query.js";
import type { HiveType } from "../../src/schema/hive-type.js";
import type { TableDefinition } from "../../src/schema/table-definition.js";
import { typeExpression } from "../schema/print.js";
import { isDeclarable, isIdentifier, keyText, stringText, toIdentifier } from "../typescript-text.js";
import { type Code, call, hugging, object } from "./code.js";
import type { CommentSlots } from "./comments.js";

/** Everything that a job may import from typed-hql. No variable takes one of these names. */
const LIBRARY =
  `addPartition allColumns analyze createDatabase createTable createTableAs createView deleteFrom drop dropPartition
  exists exportTo fn from job lit loadData mergeInto path pick rawExpression rawStatement repair siteSettings t table text truncate udaf
  udf udtf update values when Infinity Map NaN`.split(/\s+/);

/** These keep their names even beside a database of the same name. For any other it is the database that does. */
const SPELT_OUT = ["t", "fn", "table"];

/** Where the schema exports a table. */
export interface SchemaPlace {
  readonly namespace: string;
  readonly name: string;
}

export function camelCase(name: string): string {
  const words = name.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  const cased = words.map(
    (word, i) => (i === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1),
  );
  return toIdentifier(cased.join("") || "rows");
}

export function member(owner: string, name: string): string {
  return isIdentifier(name) ? `${owner}.${name}` : `${owner}[${stringText(name)}]`;
}

export function imported(why: string): string {
  return stringText(`imported: ${why}`);
}

/** What the jobs of one file share. */
export class FileContext {
  /** What the file imports from typed-hql and from the schema, with the names that it uses for them. */
  readonly imports = new Map<string, string>();
  readonly namespaces = new Map<string, string>();
  /** Names that no callback's parameter may hide. */
  readonly taken: Set<string>;
  /** Tables that the script creates, declared above its jobs. */
  readonly ownTables = new Map<TableDefinition, string>();

  constructor(
    readonly script: ReadScript,
    readonly schema: ReadonlyMap<TableDefinition, SchemaPlace>,
    readonly comments: CommentSlots,
    readonly databases: ReadonlySet<string>,
  ) {
    this.taken = new Set(
      [...LIBRARY, ...databases].flatMap((name) =>
        databases.has(name) && LIBRARY.includes(name) ? [name, `${name}Hql`, `${name}Db`] : name,
      ),
    );
  }

  /** The name of a table that is not in the schema, which the file then declares. */
  ownTable(table: TableDefinition, used: ReadonlySet<string>): string {
    const name = this.ownTables.get(table) ?? freeName(camelCase(`${table.name}_table`), this.taken, used);
    this.ownTables.set(table, name);
    this.taken.add(name);
    this.imports.set("t", "t").set("table", "table");
    return name;
  }
}

/** The first of `base`, `base2`, `base3` and so on that can be declared and is in none of these sets. */
export function freeName(base: string, ...used: readonly ReadonlySet<string>[]): string {
  let name = base;
  for (let n = 2; !isDeclarable(name) || used.some((names) => names.has(name)); n++)
    name = `${base}${/\d$/.test(base) ? "_" : ""}${n}`;
  return name;
}

/** One job's constants and parameters. */
export class JobContext {
  readonly declarations: Code[] = [];
  /** The tables that the job makes from queries, as code. */
  readonly creations = new Map<TableDefinition, string>();
  readonly queries = new Map<Query, string>();
  /** Queries that are functions, so that each use computes its own rows, as Hive does for a CTE. */
  readonly repeated = new Set<Query>();
  readonly queryNames = new Set<string>();
  readonly parametersUsed = new Set<string>();
  readonly taken: Set<string>;
  private readonly parameters = new Map<string, string>();
  private readonly constants = new Map<string | object, string>();

  constructor(readonly file: FileContext) {
    this.taken = new Set(file.taken);
    for (const { name } of file.script.parameters) this.parameters.set(name, this.reserve(name));
  }

  reserve(base: string): string {
    const name = freeName(base, this.taken, this.queryNames);
    this.taken.add(name);
    return name;
  }

  /** Imports a name from typed-hql, and gives what the file calls it. */
  use(name: string): string {
    const local = this.file.databases.has(name) && !SPELT_OUT.includes(name) ? `${name}Hql` : name;
    this.file.imports.set(name, local);
    return local;
  }

  parameter(name: string): string {
    this.parametersUsed.add(name);
    return this.parameters.get(name) as string;
  }

  /** A constant of the job's, declared when first asked for. */
  constant(key: string | object, base: string, value: () => Code): string {
    let name = this.constants.get(key);
    if (name === undefined) {
      const code = value();
      name = this.reserve(camelCase(base));
      this.constants.set(key, name);
      this.declarations.push([`const ${name} = `, code, ";"]);
    }
    return name;
  }

  /** The place for the comments that stand by a node in the HQL. */
  commentsOf(node: object): Code {
    return this.file.comments.slot(this.spanOf(node));
  }

  /** A cast or assertion that the reader added is where its operand is. */
  spanOf(node: object): ReturnType<ReadScript["spanOf"]> {
    const operand = (node as Partial<Expression>).args?.[0];
    return this.file.script.spanOf(node) ?? (operand && this.spanOf(operand));
  }

  type(type: HiveType): Code {
    this.use("t");
    if (type.kind === "array") return hugging("t.array", this.type(type.element));
    if (type.kind === "map") return call("t.map", this.type(type.key), this.type(type.value));
    if (type.kind !== "struct") return typeExpression(type.kind === "void" ? { kind: "string" } : type);
    return hugging("t.struct", object(type.fields.map((field) => [`${keyText(field.name)}: `, this.type(field.type)])));
  }

  table(table: TableDefinition): string {
    const created = this.creations.get(table);
    if (created !== undefined) return created;
    const { script, schema, namespaces } = this.file;
    const declared = script.declared(table);
    const place = schema.get(declared);
    if (place !== undefined)
      namespaces.set(place.namespace, place.namespace + (SPELT_OUT.includes(place.namespace) ? "Db" : ""));
    const name =
      place === undefined
        ? this.file.ownTable(declared, new Set([...this.taken, ...this.queryNames]))
        : member(namespaces.get(place.namespace) as string, place.name);
    if (place === undefined) this.taken.add(name);
    if (declared === table) return name;
    const { databaseParameter, database = "default" } = table;
    // A name of one word would clash with the source's alias.
    const isPlain = table.name.includes("_") && !this.taken.has(camelCase(table.name));
    return this.constant(`${name} ${database}`, isPlain ? table.name : `${table.name}_in_${database}`, () =>
      call(
        `${name}.inDatabase`,
        databaseParameter === undefined ? stringText(database) : this.parameter(databaseParameter),
      ),
    );
  }
}

/** What an expression can read, inside one callback. */
export class Callback {
  /** The ranges that the callback's body reads, which its parameter must name. */
  readonly read = new Set<Range>();
  /** Whether an expression here stands beside aggregates. */
  aggregated = false;
  /** Gives the code for an expression that is a column of the row or a key. */
  substitute: (node: Expression) => string | undefined = () => undefined;
  private readonly variables = new Map<Range, string>();
  private readonly names: Set<string>;

  /** With `reachesQueries` its body names the job's queries, so no parameter may hide them. */
  constructor(
    readonly job: JobContext,
    readonly outer: Callback | undefined,
    readonly ranges: ReadonlyMap<Range, ReadonlyMap<string, string> | undefined> = new Map(),
    private readonly reachesQueries: boolean = true,
  ) {
    this.names = new Set(outer?.names);
    for (const range of ranges.keys()) this.variables.set(range, this.variable(toIdentifier(range.alias)));
  }

  variable(base: string): string {
    const name = freeName(base, this.job.taken, this.names, this.reachesQueries ? this.job.queryNames : this.names);
    this.names.add(name);
    return name;
  }

  row(range: Range): string {
    const variable = this.variables.get(range);
    if (variable === undefined) return (this.outer as Callback).row(range);
    this.read.add(range);
    return variable;
  }

  /** A lateral view's columns have the function's names for them. */
  columnName(range: Range, name: string): string {
    return this.ranges.has(range)
      ? (this.ranges.get(range)?.get(name) ?? name)
      : (this.outer?.columnName(range, name) ?? name);
  }

  /** `{ o, c }`, for the ranges read so far. */
  pattern(): string {
    const used = [...this.variables].filter(([range]) => this.read.has(range));
    const members = used.map(([{ alias }, variable]) =>
      alias === variable ? alias : `${keyText(alias)}: ${variable}`,
    );
    return members.length === 0 ? "" : `{ ${members.join(", ")} }`;
  }
}
