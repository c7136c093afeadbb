import { type Fault, placeOf } from "../subject.js";
import type { Survey } from "../survey.js";
import type { Check } from "./check.js";
import { datePatterns } from "./date-pattern.js";
import { fanOuts } from "./fan-out.js";
import { missedMultiInserts, unsafeAppends } from "./inserts.js";
import { clockPartitions, everySnapshot, unprunedTests } from "./partitions.js";
import { outerJoinFilters, selfComparisons } from "./predicates.js";

const CHECKS: readonly Check[] = [
  outerJoinFilters,
  selfComparisons,
  fanOuts,
  datePatterns,
  unsafeAppends,
  clockPartitions,
  everySnapshot,
  unprunedTests,
  missedMultiInserts,
];

export function checkPlans(survey: Survey): Fault[] {
  const { subject } = survey;
  return CHECKS.flatMap((check) =>
    Array.from(check(survey), ({ at, ...doubt }) => ({ ...doubt, place: placeOf(subject, ...at), job: subject.id })),
  );
}
