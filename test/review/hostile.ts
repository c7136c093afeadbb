import type { Report } from "../../src/review/report.js";

export const HOSTILE =
  "</script></pre><img src=x onerror=\"document.title='run'\">'\n::error::x\n````\n| [a](javascript:b) @all #1 {0} www.example.com \x1b[2J\u202e";

/** A report in which every text that a user can choose is hostile. */
export function hostileReport(): Report {
  const place = { file: `::a b/${HOSTILE}.ts`, line: 1, column: 1 };
  const waiver = { rule: "raw", reason: HOSTILE, ...place };
  const column = { table: HOSTILE, column: HOSTILE };
  const counts = {
    warnings: 0,
    infos: 0,
    unreadable: 0,
    suppressed: 0,
    baselined: 0,
    unchangedJobs: 0,
    oldFindings: 0,
  };
  const job = {
    id: HOSTILE,
    name: HOSTILE,
    language: "typescript",
    ...place,
    hql: `SELECT '${HOSTILE}' -- ${HOSTILE}`,
    reads: [{ table: HOSTILE, partitions: HOSTILE, fullScan: true, measure: { problem: HOSTILE } }],
    writes: [{ table: "__proto__", partitions: HOSTILE, mode: "overwrite" }],
    joins: [{ kind: "left", source: HOSTILE, strategy: "shuffle" }],
    rewrites: [],
    waivers: [waiver],
    lineage: [{ ...column, sources: [column] }],
  } as const;
  const change = {
    status: "changed",
    diff: `+${HOSTILE}`,
    newFullScans: [HOSTILE],
    newWaivers: [waiver],
    schema: [HOSTILE],
  } as const;
  return {
    version: 1,
    base: HOSTILE,
    summary: { jobs: 2, errors: 1, ...counts },
    findings: [
      {
        rule: "fan-out",
        severity: "error",
        ...place,
        cause: HOSTILE,
        fix: HOSTILE,
        code: HOSTILE,
        jobs: [HOSTILE],
        blocking: false,
      },
    ],
    jobs: [
      { ...job, change },
      { ...job, id: "other" },
    ],
  };
}
