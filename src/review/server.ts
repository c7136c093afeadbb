// Asks a server what each job would read. It runs only SHOW PARTITIONS and DESCRIBE.

import { partitionValues, sizesIn } from "../../codegen/server/inspect.js";
import { type ConnectOptions, connect, type HiveClient, HiveError } from "../client/index.js";
import { latestValue, matchingLines } from "../client/latest-partition.js";
import { MAP_JOIN_BYTES } from "../dialect/needs.js";
import { escapeText } from "../emit/literal.js";
import { quote } from "../emit/names.js";
import type { Bindings } from "../plan/constants.js";
import type { Parameter, PartitionLookup, Scalar } from "../plan/expression.js";
import { partitionPredicate } from "../plan/partitions.js";
import { visitExpression } from "../plan/traverse.js";
import { HqlError } from "../schema/error.js";
import { qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { bytesText } from "./formats/words.js";
import type { ReviewOptions } from "./options.js";
import type { Measure } from "./report.js";
import { type Fault, placeOf, type Subject } from "./subject.js";
import type { Survey, TableRead } from "./survey.js";

const SESSIONS = 4;
/** Each partition's size takes a statement, so of more than these an even sample is scaled up. */
const DESCRIBED_PARTITIONS = 100;

type Sizes = ReturnType<typeof sizesIn>;
type Filtered = Pick<PartitionLookup, "table" | "filters">;

function parametersIn({ table, filters }: Filtered): Parameter[] {
  const found: Parameter[] = [];
  const predicate = partitionPredicate({ table, partitions: filters }, { alias: table.name });
  if (predicate) visitExpression(predicate, (node) => node.kind === "parameter" && found.push(node));
  return found;
}

class Metadata {
  private readonly answers = new Map<string, Promise<string[][]>>();

  constructor(
    private readonly hive: HiveClient,
    private readonly databases: ReviewOptions["databases"],
  ) {}

  private ask(statement: string): Promise<string[][]> {
    const answer =
      this.answers.get(statement) ??
      this.hive
        .execute(statement)
        .then(({ rows, columns }) => rows.map((row) => columns.map(({ name }) => String(row[name] ?? "").trim())));
    this.answers.set(statement, answer);
    return answer;
  }

  private nameOf({ database, databaseParameter, name }: TableDefinition, bindings: Bindings): string {
    if (databaseParameter !== undefined && !bindings.has(databaseParameter))
      throw new HqlError(`needs --param ${databaseParameter}`);
    const written = databaseParameter === undefined ? database : String(bindings.get(databaseParameter));
    const renamed = Object.entries(this.databases ?? {}).find(([old]) => old.toLowerCase() === written?.toLowerCase());
    return [renamed?.[1] ?? written, name].flatMap((part) => (part === undefined ? [] : quote(part))).join(".");
  }

  private async lines(table: TableDefinition, bindings: Bindings): Promise<string[]> {
    return (await this.ask(`SHOW PARTITIONS ${this.nameOf(table, bindings)}`)).map(([line = ""]) => line);
  }

  /** The bindings, with the latest partitions that these filters need looked up. */
  private async completed(scan: Filtered, given: Bindings): Promise<Bindings> {
    let bindings = given;
    for (const { name, lookup } of parametersIn(scan)) {
      if (bindings.has(name)) continue;
      if (lookup === undefined) throw new HqlError(`needs --param ${name}`);
      bindings = await this.completed(lookup, bindings);
      const latest = latestValue(lookup, await this.lines(lookup.table, bindings), bindings);
      bindings = new Map<string, Scalar>([...bindings, [name, latest]]);
    }
    return bindings;
  }

  private async sizes(table: TableDefinition, bindings: Bindings, line?: string): Promise<Sizes> {
    const spec = (line === undefined ? [] : partitionValues(line)).map(
      (value, i) => `${quote(table.partitions[i]?.name ?? "")} = '${escapeText(value)}'`,
    );
    const partition = spec.length === 0 ? "" : ` PARTITION (${spec.join(", ")})`;
    return sizesIn(await this.ask(`DESCRIBE FORMATTED ${this.nameOf(table, bindings)}${partition}`));
  }

  async measure({ relation }: TableRead, given: Bindings): Promise<{ measure: Measure; sizes: Sizes }> {
    const { table } = relation;
    const known = ({ bytes }: Sizes): Measure => (Number.isNaN(bytes) ? {} : { bytes });
    if (table.partitions.length === 0) {
      const sizes = await this.sizes(table, given);
      return { measure: known(sizes), sizes };
    }
    const scan = { table, filters: relation.partitions };
    const bindings = await this.completed(scan, given);
    const all = await this.lines(table, bindings);
    const read = matchingLines(scan, all, bindings);
    // Hive cannot describe the partition that holds NULL by a value of its key's type.
    const named = read.filter((line) => !line.includes("=__HIVE_DEFAULT_PARTITION__"));
    const stride = Math.ceil(named.length / DESCRIBED_PARTITIONS);
    const sample = await Promise.all(
      named.filter((_, i) => i % stride === 0).map((line) => this.sizes(table, bindings, line)),
    );
    const total = (field: keyof Sizes): number =>
      read.length && Math.round((sample.reduce((sum, each) => sum + each[field], 0) * read.length) / sample.length);
    const sizes = { bytes: total("bytes"), rawBytes: total("rawBytes") };
    const estimated = sample.length < read.length;
    return { measure: { partitions: read.length, ofPartitions: all.length, ...known(sizes), estimated }, sizes };
  }
}

function notSmall(source: TableRead, { bytes, rawBytes }: Sizes, subject: Subject): Fault[] {
  const most = Math.max(bytes || 0, rawBytes || 0);
  if (source.size !== "small" || most <= Number(MAP_JOIN_BYTES)) return [];
  const assumed = source.waivers.find(({ rule }) => rule === "mapjoin-small-only");
  const cause =
    `${qualifiedName(source.relation.table)} is ${assumed ? "assumed" : "declared"} small, but its statistics give ` +
    `${bytesText(most)} ${most === bytes ? "on disk" : "unpacked"}; a map join takes up to ${bytesText(Number(MAP_JOIN_BYTES))}.`;
  return [{ rule: "not-small", cause, place: placeOf(subject, assumed, source, source.range), job: subject.id }];
}

export async function measureReads(
  server: ConnectOptions,
  surveys: readonly Survey[],
  options: ReviewOptions,
): Promise<{ measures: Map<TableRead, Measure>; faults: Fault[] }> {
  const hive = await connect({ ...server, maxSessions: SESSIONS });
  const metadata = new Metadata(hive, options.databases);
  const measures = new Map<TableRead, Measure>();
  const faults: Fault[] = [];
  try {
    for (const { subject, scans } of surveys) {
      for (const source of scans) {
        try {
          if (subject.prunes(source)) throw new HqlError("only the engine can work out its filter");
          const { measure, sizes } = await metadata.measure(source, subject.bindings);
          measures.set(source, measure);
          faults.push(...notSmall(source, sizes, subject));
        } catch (error) {
          // A table that a change is about to create is not there yet, which is no reason to stop.
          const expected = error instanceof HiveError ? error.kind === "statement" : error instanceof HqlError;
          if (!expected) throw error;
          measures.set(source, { problem: (error as Error).message.split("\n")[0] ?? "" });
        }
      }
    }
    return { measures, faults };
  } finally {
    await hive.close();
  }
}
