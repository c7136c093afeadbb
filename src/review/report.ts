// What a review finds, as plain data. `--format json` prints it as it is.

import type { ReviewRule, Severity } from "./rules.js";

/** `file` is relative to the working directory, with forward slashes. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Finding extends Place {
  readonly rule: ReviewRule;
  readonly severity: Severity;
  readonly cause: string;
  readonly fix: string;
  /** The line of source, trimmed. */
  readonly code: string;
  /** The ids of the jobs that it affects, where those are known. */
  readonly jobs: readonly string[];
  /** The job cannot run, so no config, comment or baseline sets this aside. */
  readonly blocking: boolean;
}

/** A rule set aside, in the builder or by a comment. */
export interface WaiverUse extends Place {
  readonly rule: string;
  readonly reason: string;
}

/** What a server holds for a read. */
export interface Measure {
  /** Absent for a table with no partitions. */
  readonly partitions?: number;
  readonly ofPartitions?: number;
  /** Absent if the server has no statistics. */
  readonly bytes?: number;
  /** The bytes are scaled up from a sample of the partitions. */
  readonly estimated?: boolean;
  /** Why the partitions could not be counted. */
  readonly problem?: string;
}

export interface Read {
  readonly table: string;
  readonly partitions: string;
  /** Every partition, or all of a large table that has none. */
  readonly fullScan: boolean;
  readonly measure?: Measure | undefined;
}

export interface Write {
  readonly table: string;
  readonly partitions: string;
  /** `overwrite`, `append`, or the kind of statement. */
  readonly mode: string;
}

export interface JoinUse {
  readonly kind: string;
  readonly source: string;
  readonly strategy: string;
}

export interface ColumnName {
  readonly table: string;
  readonly column: string;
}

export interface ColumnLineage extends ColumnName {
  /** The columns that its value is computed from. */
  readonly sources: readonly ColumnName[];
}

export interface Change {
  /** `broken` means that the job was there at the base and no longer loads. */
  readonly status: "added" | "changed" | "removed" | "broken";
  /** Hunks of a unified diff of the HQL; empty if that is the same. */
  readonly diff: string;
  readonly newFullScans: readonly string[];
  readonly newWaivers: readonly WaiverUse[];
  /** How the tables that it uses have changed. */
  readonly schema: readonly string[];
}

/** A job in TypeScript, or a file of HQL. */
export interface JobReport extends Place {
  readonly id: string;
  readonly name: string;
  readonly language: "typescript" | "hql";
  readonly hql: string;
  readonly reads: readonly Read[];
  readonly writes: readonly Write[];
  readonly joins: readonly JoinUse[];
  readonly rewrites: readonly string[];
  readonly waivers: readonly WaiverUse[];
  readonly lineage: readonly ColumnLineage[];
  /** Set under `--base`. */
  readonly change?: Change;
}

export interface Summary {
  readonly jobs: number;
  readonly errors: number;
  readonly warnings: number;
  readonly infos: number;
  /** Statements and files that could not be read, whether or not their findings are set aside. */
  readonly unreadable: number;
  readonly suppressed: number;
  readonly baselined: number;
  /** Under `--base`: the jobs that are the same there, and the findings that were there already. */
  readonly unchangedJobs: number;
  readonly oldFindings: number;
}

export interface Report {
  readonly version: 1;
  readonly base?: string | undefined;
  readonly summary: Summary;
  readonly findings: readonly Finding[];
  readonly jobs: readonly JobReport[];
}
