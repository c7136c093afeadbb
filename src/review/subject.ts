// What the two front ends, for TypeScript and for HQL, hand to the rest of review.

import type { Bindings } from "../plan/constants.js";
import type { Source } from "../plan/query.js";
import type { Statement } from "../plan/statement.js";
import type { JobReport, Place } from "./report.js";
import type { ReviewRule, Severity } from "./rules.js";

/** A finding before the config, comments and the baseline have had their say. */
export interface Fault {
  readonly rule: ReviewRule;
  readonly place: Place;
  readonly cause: string;
  /** These two are the rule's own unless given. */
  readonly fix?: string | undefined;
  readonly severity?: Severity | undefined;
  readonly job?: string | undefined;
  readonly blocking?: boolean;
}

/** A job or a file of HQL, as plans. */
export interface Subject extends Pick<JobReport, "id" | "name" | "language" | "hql" | "rewrites"> {
  readonly place: Place;
  readonly statements: readonly Statement[];
  /** The statements as they run: after rewrites, if there are any. */
  readonly running: readonly Statement[];
  readonly bindings: Bindings;
  /** Whether the engine would read once for several inserts, if they were written as one. */
  readonly sharesScans: boolean;
  /** Where a node was written, if that is known. */
  locate(node: object): Place | undefined;
  /** Whether the engine skips partitions of a source by a predicate that the plan holds no bound for. */
  prunes(source: Source): boolean;
}

/** A `typed-hql-ignore` comment. It covers these lines of its file. */
export interface Suppression {
  readonly place: Place;
  readonly rules: readonly string[];
  readonly reason: string;
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface Reading {
  readonly subjects: readonly Subject[];
  readonly faults: readonly Fault[];
  readonly suppressions: readonly Suppression[];
  /** How many statements gave no plan. */
  readonly unreadable: number;
  readonly brokenFiles?: readonly string[];
}

/** The place of the first of these nodes that has one, or else the subject's own. */
export function placeOf(subject: Subject, ...nodes: readonly (object | undefined)[]): Place {
  for (const node of nodes) {
    const place = node && subject.locate(node);
    if (place !== undefined) return place;
  }
  return subject.place;
}
