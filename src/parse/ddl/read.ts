import { type HiveType, isComplex } from "../../schema/hive-type.js";
import { nameProblem, repeatedName } from "../../schema/names.js";
import { everyColumn, qualifiedName, type TableDefinition } from "../../schema/table-definition.js";
import { type Diagnostic, diagnosticAt, ParseError } from "../diagnostic.js";
import { tokenize } from "../lexer.js";
import { BACKTICKED, BLOCK_COMMENT, LINE_COMMENT, STRING } from "../patterns.js";
import { assignmentOf, type Statement, splitScript, withinLimit } from "../script.js";
import type { Source } from "../source.js";
import { spanOf, T } from "../tokens.js";
import { type Variables, variablesIn } from "../variables.js";
import { Catalog, type DescribeQuery } from "./catalog.js";
import { parseDdl } from "./parser.js";
import { withoutShellOutput } from "./pasted-output.js";

export interface ReadDdlOptions {
  readonly variables?: Variables;
  /** The database of unqualified names before a file's first USE. */
  readonly defaultDatabase?: string | undefined;
  /** Types views and CTAS. Without it they are left out, with a warning. */
  readonly describeQuery?: DescribeQuery;
  /** Tables that it refuses are left out, and so are the diagnostics about them. */
  readonly select?: (table: Pick<TableDefinition, "database" | "name">) => boolean;
  /** Gives every definition of a table that is defined in several ways, and not just the first. */
  readonly keepRivals?: boolean | undefined;
  /** Called after each statement that defines a table. */
  readonly onTable?: () => void;
}

export interface DdlResult {
  readonly tables: TableDefinition[];
  readonly diagnostics: Diagnostic[];
}

/** How many faulty statements a file may have before the reading of it stops. */
const MAX_FAULTS = 200;

const DDL_VERBS = new Set(["create", "alter", "drop", "use"]);
const OTHER_VERBS = new Set(
  `select with from insert update delete merge load export import truncate msck analyze show describe desc explain grant
  revoke set reset add list dfs source reload refresh cache uncache clear lock unlock start begin commit rollback abort
  kill repl call values map reduce repair optimize vacuum comment declare prepare execute compute invalidate exit quit ! (`.split(
    /\s+/,
  ),
);
const HIDDEN_DDL = /\n[ \t]*(?:create|alter|drop)\s+(?:external\s+)?(?:table|view)\b/i;
const NOT_CODE = new RegExp(`${STRING}|${BACKTICKED}|${LINE_COMMENT}|${BLOCK_COMMENT}`, "g");
const MYSQL = /\bengine\s*=|\bauto_increment\b|\bcharset\s*=|\bcharacter set\b|int(?:\(\d+\))? unsigned\b/i;
const HIVE = /\b(?:stored\s+(?:as|by)|partitioned\s+by|row\s+format|external\s+table|tblproperties|string)\b/i;

function isMySql(text: string): boolean {
  if (!MYSQL.test(text)) return false;
  const code = text.replace(NOT_CODE, " ");
  return MYSQL.test(code) && !HIVE.test(code);
}

function missingVariables(names: readonly string[]): string {
  const flags = [...new Set(names)].map((name) => `--var ${name}=…`).join(" ");
  return `Give its value with ${flags}, or under \`variables\` in the config.`;
}

/** A stray quote in a statement that is passed over would hide the DDL after it. */
function checkHidesNoDdl(statement: Statement): void {
  if (!HIDDEN_DDL.test(statement.text)) return;
  const string = tokenize(withinLimit(statement)).tokens.find(
    ({ tokenType, image }) => tokenType === T.String && HIDDEN_DDL.test(image),
  );
  if (string?.image.includes(";"))
    throw new ParseError("This string runs on over the DDL after it. Close its quote.", spanOf(string));
}

/** Explains a syntax error by the variable at it, if it is at one. */
function explained(error: ParseError, source: Source, variables: Variables): string {
  const unknown = variablesIn(source.text.slice(error.span.start, error.span.end)).filter(
    ({ name }) => !variables.has(name),
  );
  return unknown.length === 0
    ? error.message
    : `This variable has no value. ${missingVariables(unknown.map(({ name }) => name))}`;
}

function readFile(source: Source, catalog: Catalog, options: ReadDdlOptions, diagnostics: Diagnostic[]): void {
  if (isMySql(source.text)) {
    diagnostics.push({
      severity: "warning",
      file: source.file,
      message: "This file is left out: it is MySQL's DDL, not Hive's.",
    });
    return;
  }
  const variables = new Map(options.variables);
  let database = options.defaultDatabase;
  const limit = diagnostics.length + MAX_FAULTS;
  for (const statement of splitScript(source, withoutShellOutput(source.text))) {
    if (diagnostics.length >= limit) {
      const message = `The rest of this file is not read, after ${MAX_FAULTS} faults. Is it Hive's DDL?`;
      diagnostics.push(diagnosticAt("error", message, source, statement));
      break;
    }
    try {
      const assignment = assignmentOf(statement.text);
      // `SET day=${day}` passes a value on; it does not make the variable refer to itself.
      if (assignment && !variablesIn(assignment.value).some(({ name }) => name === assignment.variable)) {
        variables.set(assignment.variable, assignment.value);
      }
      if (OTHER_VERBS.has(statement.verb)) {
        checkHidesNoDdl(statement);
        continue;
      }
      const lexed = tokenize(withinLimit(statement), variables);
      const [first] = lexed.tokens;
      const verb = first?.image.toLowerCase() ?? "";
      if (first === undefined || OTHER_VERBS.has(verb)) continue;
      if (!DDL_VERBS.has(verb)) {
        const message = `No statement starts with ${JSON.stringify(first.image.slice(0, 40))}. Correct it, or make it a comment with --.`;
        throw new ParseError(message, spanOf(first));
      }
      const ddl = parseDdl(lexed);
      if (ddl?.kind === "use") database = ddl.database.name;
      else if (ddl !== undefined) catalog.apply(ddl, source, database);
      if (ddl?.kind === "create") options.onTable?.();
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      diagnostics.push(
        isMySql(statement.text)
          ? diagnosticAt("warning", "This statement is left out: it is MySQL's DDL, not Hive's.", source, statement)
          : diagnosticAt("error", explained(error, source, variables), source, error.span),
      );
    }
  }
  catalog.endFile();
}

/** What keeps a schema from holding this type, if anything. */
function typeProblem(type: HiveType): string | undefined {
  const first = (types: readonly HiveType[]): string | undefined => types.map(typeProblem).find(Boolean);
  if (type.kind === "array") return typeProblem(type.element);
  if (type.kind === "uniontype") return first(type.members);
  if (type.kind === "map")
    return isComplex(type.key) ? `has a map whose key is ${type.key.kind}` : first([type.key, type.value]);
  if (type.kind !== "struct") return /^(?:void|interval)/.test(type.kind) ? `is of type ${type.kind}` : undefined;
  const names = type.fields.map((field) => field.name);
  const [repeated, odd] = [repeatedName(names), names.find(nameProblem)];
  if (repeated !== undefined) return `has the field ${repeated} twice`;
  return odd === undefined
    ? first(type.fields.map((field) => field.type))
    : `has a field whose name ${nameProblem(odd)}`;
}

/** Why `table()` would refuse this definition, or `undefined` if it would not. */
export function definitionProblem(table: TableDefinition): string | undefined {
  const names = [table.database ?? "default", table.name, ...everyColumn(table).map((column) => column.name)];
  const odd = names.find(nameProblem);
  if (odd !== undefined) return `the name ${JSON.stringify(odd)} ${nameProblem(odd)}`;
  if (table.columns.length === 0) return "it has no column besides its partition keys";
  const column = everyColumn(table).find(({ type }) => typeProblem(type));
  return column && `the column ${column.name} ${typeProblem(column.type)}`;
}

/** How to give a value to the variables in a table's names; `undefined` if it has none. */
function variableFix(table: TableDefinition): string | undefined {
  const name = qualifiedName(table);
  const unknown = variablesIn([name, ...everyColumn(table).map((column) => column.name)].join(" "));
  if (unknown.length > 0) return missingVariables(unknown.map((use) => use.name));
  // Only a column's name can hold a dollar sign, so this is a shell's variable.
  return name.includes("$") ? "Write it as ${name}, and give its value with --var." : undefined;
}

/**
 * Reads DDL files in order and gives the tables that they leave behind. Each file starts with the given variables and
 * database. A faulty statement gives a diagnostic, and reading goes on with the next.
 */
export function readDdl(sources: Iterable<Source>, options: ReadDdlOptions = {}): DdlResult {
  const diagnostics: Diagnostic[] = [];
  const tables: TableDefinition[] = [];
  const catalog = new Catalog((diagnostic) => diagnostics.push(diagnostic), options.describeQuery);
  for (const source of sources) readFile(source, catalog, options, diagnostics);
  const reported = new Set<string>();
  const contested: TableDefinition[] = [];
  for (const { place, definition, diagnostics: own, rivals = [] } of catalog.finish()) {
    if (options.select?.(place) === false) continue;
    for (const diagnostic of own) diagnostics.push(diagnostic);
    const others = options.keepRivals ? rivals.filter((rival) => !variableFix(rival) && !definitionProblem(rival)) : [];
    for (const rival of others) contested.push(rival);
    if (definition === undefined) continue;
    const name = qualifiedName(place);
    const [fix, problem] = [variableFix(definition), definitionProblem(definition)];
    if (fix !== undefined) {
      // One `USE ${db}` would otherwise give an error for every table after it.
      if (reported.has(place.source.file + fix)) continue;
      reported.add(place.source.file + fix);
      diagnostics.push(diagnosticAt("error", `A name in ${name} holds a variable. ${fix}`, place.source, place));
    } else if (problem !== undefined) {
      diagnostics.push(diagnosticAt("warning", `${name} is left out: ${problem}.`, place.source, place));
    } else tables.push(definition);
  }
  return { tables: tables.concat(contested), diagnostics };
}
