import { type ConnectOptions, connect, type HiveClient, HiveError } from "../../src/client/index.js";
import { type DdlResult, readDdl } from "../../src/parse/ddl/read.js";
import { Source } from "../../src/parse/source.js";
import { nameProblem } from "../../src/schema/names.js";
import { qualifiedName, type TableDefinition } from "../../src/schema/table-definition.js";
import type { GenerateProgress } from "../read-schema.js";
import type { Selection } from "../schema/patterns.js";
import { calendarFormatOf, isSmall, partitionValues } from "./inspect.js";

const SESSIONS = 4;
/** How many of a table's last partitions must all be small for the table to be. */
const SAMPLED_PARTITIONS = 3;
const SYSTEM_DATABASES = new Set(["sys", "information_schema"]);
/** Spark otherwise cuts a struct at 25 fields. */
const SPARK_SETTINGS = { "spark.sql.debug.maxToStringFields": "100000" };

const quoted = (name: string): string => `\`${name.replaceAll("`", "``")}\``;

/** The server refused a statement, and the connection is still good. */
function isRefusal(error: unknown): error is HiveError {
  return error instanceof HiveError && error.kind === "statement";
}

/** Reads one server's metadata. It runs only SHOW and DESCRIBE. */
class Metadata {
  private readonly spark: boolean;

  constructor(private readonly hive: HiveClient) {
    this.spark = hive.dialect === "spark";
  }

  private async cells(statement: string): Promise<string[][]> {
    const { rows, columns } = await this.hive.execute(statement);
    return rows.map((row) => columns.map(({ name }) => String(row[name] ?? "")));
  }

  async tables(selection: Selection): Promise<{ database: string; name: string }[]> {
    const tables: { database: string; name: string }[] = [];
    for (const [database = ""] of await this.cells("SHOW DATABASES")) {
      if (!selection.mayHave(database) || (SYSTEM_DATABASES.has(database) && !selection.names(database))) continue;
      for (const row of await this.cells(`SHOW TABLES IN ${quoted(database)}`)) {
        tables.push({ database, name: row[this.spark ? 1 : 0] as string });
      }
    }
    return tables.filter(selection.has);
  }

  private async describe(target: string): Promise<string[][]> {
    const settings = this.spark ? SPARK_SETTINGS : {};
    const { rows, columns } = await this.hive.execute(`DESCRIBE FORMATTED ${target}`, { settings });
    return rows.map((row) => columns.map(({ name }) => String(row[name] ?? "").trim()));
  }

  private async createStatement(table: string): Promise<string> {
    const show = async (suffix: string): Promise<string> =>
      (await this.cells(`SHOW CREATE TABLE ${table}${suffix}`)).join("\n");
    if (!this.spark) return show("");
    // Without AS SERDE Spark shows a Hive table as one of its own; with it, it refuses its own.
    const text = await show(" AS SERDE").catch((error: unknown) =>
      isRefusal(error) ? show("") : Promise.reject(error),
    );
    // Spark escapes quotes in what it prints, but not backslashes.
    return text.replace(/\\(?!')/g, "\\\\");
  }

  /** A view's statement does not give its types, so it is written out as a table from what DESCRIBE shows. */
  private async viewAsTable(table: string): Promise<string> {
    const rows = await this.describe(table);
    const literal = (text: string): string => `'${text.replace(this.spark ? /[\\']/g : /(?<!\\)'/g, "\\$&")}'`;
    const details = rows.findIndex(([label = ""]) => label.startsWith("# Detailed"));
    const listed = rows.slice(0, details).filter(([name = "", type]) => !name.startsWith("# ") && type);
    const columns = Array.from(
      new Map(listed.map((row) => [row[0], row])).values(),
      ([name = "", type = "", comment = ""]) => {
        const fieldsQuoted = type.replace(/(?<=[<,])[^<>,:()`]+(?=:)/g, quoted);
        return `${quoted(name)} ${fieldsQuoted} COMMENT ${literal(comment)}`;
      },
    );
    const comment = rows.slice(details).find((row) => row[0] === "Comment" || (row[0] === "" && row[1] === "comment"));
    return `CREATE TABLE ${table} (\n${columns.join(",\n")}\n) COMMENT ${literal(comment?.[this.spark ? 1 : 2] ?? "")}`;
  }

  /** Adds day formats from the partitions' values, and the size from statistics. */
  private async measured(definition: TableDefinition, table: string): Promise<TableDefinition> {
    const sized = (small: boolean | undefined): TableDefinition["size"] => (small ? "small" : "large");
    if (definition.partitions.length === 0) return { ...definition, size: sized(isSmall(await this.describe(table))) };
    const paths = await this.cells(`SHOW PARTITIONS ${table}`).catch((error: unknown) => {
      // Iceberg and Delta keep their partitions outside the metastore.
      if (isRefusal(error) && (definition.storage?.handler ?? definition.storage?.provider)) return [];
      throw error;
    });
    const values = paths.map(([path = ""]) => partitionValues(path));
    const partitions = definition.partitions.map((key, index) => {
      const calendar = calendarFormatOf(
        values.map((each) => each[index] ?? ""),
        key.type,
      );
      return calendar === undefined ? key : { ...key, type: { ...key.type, calendar } };
    });
    const plain = values.filter((each) => each.every((value) => /^[^\W_][\w./: -]*$/.test(value)));
    const sizes: (boolean | undefined)[] = [];
    for (const each of definition.storage?.handler ? [] : plain.slice(-SAMPLED_PARTITIONS)) {
      const spec = partitions.map((key, index) => `${quoted(key.name)} = '${each[index]}'`).join(", ");
      sizes.push(isSmall(await this.describe(`${table} PARTITION (${spec})`)));
    }
    return { ...definition, partitions, size: sized(sizes.length > 0 && sizes.every(Boolean)) };
  }

  async read(named: { database: string; name: string }): Promise<DdlResult> {
    const label = qualifiedName(named);
    const failure = (cause: string): DdlResult => ({
      tables: [],
      diagnostics: [
        { severity: "error", message: `${label} cannot be read: ${cause} To go on without it, exclude it.` },
      ],
    });
    const problem = nameProblem(named.database) ?? nameProblem(named.name);
    if (problem !== undefined) return failure(`its name ${problem}.`);
    const table = `${quoted(named.database)}.${quoted(named.name)}`;
    try {
      const statement = await this.createStatement(table);
      const view = /^CREATE (?:\w+ )?VIEW/.test(statement);
      const text = view ? await this.viewAsTable(table) : statement;
      const { tables, diagnostics } = readDdl([new Source(label, text)], { defaultDatabase: named.database });
      const [definition] = tables;
      if (definition === undefined) return { tables, diagnostics };
      return { tables: [view ? { ...definition, view } : await this.measured(definition, table)], diagnostics };
    } catch (error) {
      if (isRefusal(error)) return failure(error.message);
      throw error;
    }
  }
}

/** The selected tables and views of a live server. */
export async function readServer(
  server: ConnectOptions,
  selection: Selection,
  onProgress: ((progress: GenerateProgress) => void) | undefined,
): Promise<DdlResult> {
  const hive = await connect({ ...server, maxSessions: SESSIONS });
  try {
    const metadata = new Metadata(hive);
    const names = await metadata.tables(selection);
    const queue = names.entries();
    const results: DdlResult[] = [];
    let done = 0;
    const work = async (): Promise<void> => {
      for (const [index, name] of queue) {
        results[index] = await metadata.read(name);
        onProgress?.({ step: "reading", done: ++done, total: names.length });
      }
    };
    await Promise.all(Array.from({ length: SESSIONS }, work));
    return {
      tables: results.flatMap(({ tables }) => tables),
      diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
    };
  } finally {
    await hive.close();
  }
}
