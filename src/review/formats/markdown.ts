// A pull-request comment.

import { counted } from "../../cli/shared.js";
import type { Finding, JobReport, Report } from "../report.js";
import { factsOf, oneLine, placeText, sourcesText, summaryText, visible } from "./words.js";

/** GitHub refuses a comment of more than 65,536 characters. */
const BUDGET = 60_000;
const LONGEST_BLOCK = 8000;
const LONGEST_TEXT = 1000;

/** No markup, and with a zero-width space no mention, link, issue number or emoji either. */
function plain(text: string): string {
  return oneLine(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text)
    .replace(/[@#]|:(?=[a-z/+-])|www(?=\.)/gi, "$&\u200b")
    .replace(/[\\`*_[\]|~!$]/g, "\\$&")
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

/** A name, as code if it holds nothing that a table or a code span would act on. */
function name(text: string): string {
  return /^[\w.:/${}-]{1,200}$/.test(text) ? `\`${text}\`` : plain(text);
}

function fenced(language: string, text: string): string {
  const shown = visible(
    text.length > LONGEST_BLOCK ? `${text.slice(0, LONGEST_BLOCK)}\n… (cut short)` : text.trimEnd(),
  );
  const fence = "`".repeat(Math.max(3, longestTicks(shown) + 1));
  return `${fence}${language}\n${shown}\n${fence}`;
}

function row(...cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

function heading(...cells: readonly string[]): string {
  return `${row(...cells)}\n${row(...cells.map(() => "---"))}`;
}

function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

function findingRow(finding: Finding): string {
  const { severity, rule, cause, fix } = finding;
  return row(
    severity === "error" ? "**error**" : severity,
    name(rule),
    name(placeText(finding)),
    plain(cause),
    plain(fix),
  );
}

function jobSection(job: JobReport, withDetails: boolean): string {
  const facts = factsOf(job).map(
    ({ label, name: subject, detail, notable }) =>
      `- ${notable ? `**${label}**` : label} ${[name(subject), plain(detail)].filter(Boolean).join(": ")}`,
  );
  const lineage = job.lineage.map((each) => row(name(`${each.table}.${each.column}`), plain(sourcesText(each))));
  const { status, diff } = job.change ?? {};
  const hql = diff ? fenced("diff", diff) : job.hql && folded("HQL", fenced("sql", job.hql));
  const columns = lineage.length > 0 && folded("Lineage", [heading("Column", "From"), ...lineage].join("\n"));
  return [
    `### ${name(job.name)}${status ? ` (${status})` : ""} in ${name(placeText(job))}`,
    facts.join("\n"),
    status === "changed" && diff ? hql : withDetails && hql,
    withDetails && columns,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** As many of the parts as fit, and a line on the rest. */
function fitted(parts: readonly string[], budget: number, noun: string): string[] {
  let left = budget;
  const count = parts.findIndex((part) => {
    left -= part.length + 2;
    return left < 0;
  });
  if (count < 0) return [...parts];
  return [
    ...parts.slice(0, count),
    `\n${counted(parts.length - count, `more ${noun}`)} did not fit here: see the HTML or JSON report.`,
  ];
}

export function markdownReport(report: Report): string {
  const order = { error: 0, warning: 1, info: 2 };
  const findings = report.findings.toSorted((a, b) => order[a.severity] - order[b.severity]).map(findingRow);
  const table = [heading("Severity", "Rule", "Place", "Cause", "Fix"), ...fitted(findings, BUDGET / 2, "finding")];
  const top = [
    "## typed-hql review",
    plain(summaryText(report)),
    ...(findings.length > 0 ? [table.join("\n")] : []),
  ].join("\n\n");
  const room = BUDGET - top.length;
  const full = report.jobs.map((job) => jobSection(job, true));
  const sections = full.join("\n\n").length <= room ? full : report.jobs.map((job) => jobSection(job, false));
  return [top, ...fitted(sections, room, "job")].join("\n\n");
}
