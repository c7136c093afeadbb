// The wording that every format shares. All of it is plain text, for each format to escape.

import { counted } from "../../cli/shared.js";
import type { ColumnLineage, JobReport, Measure, Place, Read, Report, WaiverUse } from "../report.js";

/** Control characters act on a terminal, and direction marks reorder what a reviewer sees. */
export function visible(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function oneLine(text: string): string {
  return visible(text.replace(/[\r\n\t]+/g, " "));
}

export function placeText({ file, line }: Place): string {
  return `${file}:${line}`;
}

export function bytesText(bytes: number): string {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

function measureText({ partitions, ofPartitions = 0, bytes, estimated, problem }: Measure): string {
  if (problem !== undefined) return `not measured: ${problem}`;
  const size = bytes === undefined ? "no statistics" : `${estimated ? "about " : ""}${bytesText(bytes)}`;
  return partitions === undefined ? size : `${partitions} of ${counted(ofPartitions, "partition")}, ${size}`;
}

function readText({ partitions, measure }: Read): string {
  return measure === undefined ? partitions : `${partitions}; ${measureText(measure)}`;
}

function waiverText(waiver: WaiverUse): string {
  return `${waiver.reason} (${placeText(waiver)})`;
}

export function sourcesText({ sources }: ColumnLineage): string {
  return sources.map(({ table, column }) => `${table}.${column}`).join(", ") || "no column";
}

/** One line about a job: what kind of fact, the table or rule that it is about, and the rest. */
export interface Fact {
  readonly label: string;
  readonly name: string;
  readonly detail: string;
  /** A reviewer should stop at it. */
  readonly notable: boolean;
}

export function factsOf({ reads, writes, joins, rewrites, waivers, change }: JobReport): Fact[] {
  const fact = (label: string, name: string, detail: string, notable: boolean = false): Fact => ({
    label,
    name,
    detail,
    notable,
  });
  return [
    ...(change?.schema ?? []).map((text) => fact("schema", "", text, true)),
    ...reads.map((read) => {
      const isNew = read.fullScan && change?.newFullScans.includes(read.table) === true;
      const everyPartition = read.fullScan && read.partitions !== "whole table";
      return fact(isNew ? "new full scan" : "reads", read.table, readText(read), isNew || everyPartition);
    }),
    ...writes.map(({ table, partitions, mode }) =>
      fact(mode === "overwrite" ? "replaces" : mode === "append" ? "appends to" : mode, table, partitions),
    ),
    ...joins.map(({ kind, source, strategy }) => fact(`${kind} join`, source, strategy)),
    ...(rewrites.length > 0 ? [fact("rewrites", "", rewrites.join(", "))] : []),
    ...waivers.map((waiver) =>
      fact(change?.newWaivers.includes(waiver) ? "new waiver" : "waiver", waiver.rule, waiverText(waiver), true),
    ),
  ];
}

/** `12 jobs: 1 error, 2 warnings.`, and then whatever the list of findings leaves out. */
export function summaryText({ summary, base }: Report): string {
  const some = (count: number, text: string): string[] => (count > 0 ? [text] : []);
  const { errors, warnings, infos, unreadable, suppressed, baselined, unchangedJobs, oldFindings } = summary;
  const found = [
    ...some(errors, counted(errors, "error")),
    ...some(warnings, counted(warnings, "warning")),
    ...some(infos, counted(infos, "note")),
  ];
  const aside = [
    ...some(suppressed, `${counted(suppressed, "finding")} suppressed by comments`),
    ...some(baselined, `${counted(baselined, "finding")} in the baseline`),
    ...some(oldFindings, `${counted(oldFindings, "finding")} already at the base`),
    ...some(unchangedJobs, counted(unchangedJobs, "unchanged job")),
  ];
  return [
    `${counted(summary.jobs, "job")}${base === undefined ? "" : ` changed since ${base}`}: ${found.join(", ") || "no findings"}.`,
    ...some(unreadable, `${counted(unreadable, "statement")} could not be read, and so not checked.`),
    ...some(aside.length, `Not shown: ${aside.join(", ")}.`),
  ].join(" ");
}
