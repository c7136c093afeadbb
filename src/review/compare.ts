// What has changed since the base.

import { structuredPatch } from "diff";
import { calendarOf, describeType } from "../schema/hive-type.js";
import { type ColumnDefinition, everyColumn, qualifiedName, type TableDefinition } from "../schema/table-definition.js";
import { newFindings } from "./baseline.js";
import { groupBy } from "./findings.js";
import type { Inspection } from "./inspect.js";
import type { Change, Finding, JobReport } from "./report.js";

/** Past this many changed lines a script is shown as replaced, which keeps the time linear. */
const MAX_EDITS = 2000;

function marked(text: string, mark: string): string[] {
  return text === ""
    ? []
    : text
        .trimEnd()
        .split("\n")
        .map((line) => mark + line);
}

function diffOf(before: string, after: string): string {
  if (before === after) return "";
  const [old, now] = [`${before.trimEnd()}\n`, `${after.trimEnd()}\n`];
  const patch =
    before && after ? structuredPatch("", "", old, now, "", "", { context: 3, maxEditLength: MAX_EDITS }) : undefined;
  const lines = patch?.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return (lines ?? [...marked(before, "-"), ...marked(after, "+")]).join("\n");
}

function typeText({ type, nullable }: ColumnDefinition): string {
  const [text, format] = [describeType(type), calendarOf(type)];
  return `${text}${format && !text.includes(format) ? ` (${format})` : ""}${nullable ? "" : " not null"}`;
}

const FACTS: Readonly<Record<string, (table: TableDefinition) => string>> = {
  size: (table) => table.size,
  key: (table) => table.key?.join(", ") ?? "none",
  partitioning: (table) => table.partitions.map(({ name }) => name).join(", ") || "none",
};

function tableChanges(before: TableDefinition, after: TableDefinition): string[] {
  const [old, now] = [before, after].map(
    (table) => new Map(everyColumn(table).map((each) => [each.name, typeText(each)])),
  ) as [Map<string, string>, Map<string, string>];
  const columns = [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const [was, is] = [old.get(name), now.get(name)];
    if (was === undefined || is === undefined) return `${name} (${was ?? is}) is ${is ? "new" : "gone"}`;
    return was === is ? [] : `${name} was ${was} and is ${is}`;
  });
  const order = (of: Map<string, string>): string =>
    [...of.keys()].filter((name) => old.has(name) && now.has(name)).join();
  const facts = Object.entries(FACTS).flatMap(([fact, of]) =>
    of(before) === of(after) ? [] : `its ${fact} was ${of(before)} and is ${of(after)}`,
  );
  const moved = order(old) === order(now) ? [] : ["its columns are in another order"];
  return [...columns, ...moved, ...facts].map((change) => `${qualifiedName(after)}: ${change}`);
}

function schemaChanges(before: readonly TableDefinition[] = [], after: readonly TableDefinition[] = []): string[] {
  const old = new Map(before.map((table) => [qualifiedName(table), table]));
  const now = new Map(after.map((table) => [qualifiedName(table), table]));
  return [...now].flatMap(([name, table]) => tableChanges(old.get(name) ?? table, table));
}

function changeOf(old: JobReport | undefined, now: JobReport, schema: readonly string[]): Change | undefined {
  const scans = (job: JobReport | undefined): string[] =>
    job?.reads.filter(({ fullScan }) => fullScan).map(({ table }) => table) ?? [];
  const asKnown = ({ rule, reason }: JobReport["waivers"][number]): string => `${rule} ${reason}`;
  const oldWaivers = groupBy(old?.waivers ?? [], asKnown);
  const change: Change = {
    status: old === undefined ? "added" : "changed",
    diff: diffOf(old?.hql ?? "", now.hql),
    newFullScans: [...new Set(scans(now))].filter((table) => !scans(old).includes(table)),
    newWaivers: now.waivers.filter((waiver) => oldWaivers.get(asKnown(waiver))?.pop() === undefined),
    schema,
  };
  const same = old !== undefined && change.diff === "" && schema.length === 0;
  return same && change.newFullScans.length + change.newWaivers.length === 0 ? undefined : change;
}

/** Pairs each job with its former self: under the same id, or else under the same name in a file that has lost it. */
function formerJobs(base: Inspection, head: Inspection): { former: Map<JobReport, JobReport>; gone: JobReport[] } {
  const byId = new Map(base.jobs.map((job) => [job.id, job]));
  const ids = new Set(head.jobs.map(({ id }) => id));
  const lost = groupBy(
    base.jobs.filter(({ id }) => !ids.has(id)),
    ({ name }) => name,
  );
  const former = new Map<JobReport, JobReport>();
  for (const job of head.jobs) {
    const old = byId.get(job.id) ?? lost.get(job.name)?.shift();
    if (old !== undefined) former.set(job, old);
  }
  return { former, gone: [...lost.values()].flat() };
}

export interface Compared {
  readonly jobs: readonly JobReport[];
  readonly findings: readonly Finding[];
  readonly unchangedJobs: number;
}

export function compare(base: Inspection, head: Inspection, findings: readonly Finding[]): Compared {
  const { former, gone } = formerJobs(base, head);
  const moves = new Map(Array.from(former, ([job, old]) => [old.file, job.file]));
  const known = base.findings.map((each) =>
    head.files.includes(each.file) ? each : { ...each, file: moves.get(each.file) ?? each.file },
  );
  const fresh = newFindings(findings, known);
  const flagged = new Set(fresh.flatMap(({ jobs }) => jobs));
  const nothing = { diff: "", newFullScans: [], newWaivers: [], schema: [] };
  const changed = head.jobs.flatMap((job) => {
    const old = former.get(job);
    const found = changeOf(old, job, schemaChanges(base.tables.get(old?.id ?? ""), head.tables.get(job.id)));
    const change = found ?? (flagged.has(job.id) ? { ...nothing, status: "changed" as const } : undefined);
    return change === undefined ? [] : [{ ...job, change }];
  });
  const removed = gone.map((job): JobReport => {
    const broken = head.brokenFiles.has(job.file);
    const change: Change = broken
      ? { ...nothing, status: "broken" }
      : { ...nothing, status: "removed", diff: diffOf(job.hql, "") };
    return { ...job, waivers: [], change };
  });
  return { jobs: [...changed, ...removed], findings: fresh, unchangedJobs: head.jobs.length - changed.length };
}
