import { styleText } from "node:util";
import type { Finding, JobReport, Report } from "../report.js";
import { factsOf, oneLine, placeText, sourcesText, summaryText, visible } from "./words.js";

export interface TextStyle {
  readonly colour?: boolean | undefined;
  /** `findings` leaves the jobs out, and `full` adds their HQL and lineage. */
  readonly detail?: "findings" | "full" | undefined;
}

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

const SEVERITY_COLOURS = { error: "red", warning: "yellow", info: "cyan" } as const;
const LINE_COLOURS: Readonly<Record<string, "green" | "red" | "cyan">> = { "+": "green", "-": "red", "@": "cyan" };

/** Each line is shown after a bar, since a CI runner takes a line that starts with `::` as a command. */
function block(text: string): string[] {
  return visible(text.trimEnd()).split("\n");
}

function jobLines(job: JobReport, { detail }: TextStyle, paint: Paint): string[] {
  const facts = factsOf(job);
  const width = facts.reduce((most, { label }) => Math.max(most, label.length), 0);
  const status = job.change ? ` (${job.change.status})` : "";
  const lines = [`Job ${paint("bold", oneLine(job.name))}${status}  ${paint("dim", oneLine(placeText(job)))}`];
  for (const { label, name, detail: rest, notable } of facts) {
    const text = oneLine([name, rest].filter(Boolean).join("  "));
    lines.push(`  ${paint(notable ? "yellow" : "dim", label.padEnd(width))}  ${text}`);
  }
  const diff = job.change?.diff ? block(job.change.diff) : [];
  const full = detail === "full";
  return [
    ...lines,
    ...diff.map((line) => `  | ${paint(LINE_COLOURS[line.charAt(0)] ?? "dim", line)}`),
    ...(full
      ? job.lineage.map((each) => `  column ${oneLine(`${each.table}.${each.column} <- ${sourcesText(each)}`)}`)
      : []),
    ...(full && diff.length === 0 ? block(job.hql).map((line) => `  | ${line}`) : []),
  ];
}

function findingLines(finding: Finding, paint: Paint): string[] {
  const { severity, rule, cause, fix, code, line, column } = finding;
  const place = oneLine(`${placeText(finding)}:${column}`).replace(/^(?=\s*::)/, "./");
  return [
    `${place}: ${paint(SEVERITY_COLOURS[severity], severity)} ${paint("bold", rule)}: ${oneLine(cause)}`,
    ...(code === "" ? [] : [paint("dim", `  ${line} | ${oneLine(code)}`)]),
    `  Fix: ${oneLine(fix)}`,
  ];
}

/** Errors and warnings come last, where a terminal leaves them in view. */
export function textReport(report: Report, style: TextStyle): string {
  const paint: Paint = (format, text) => (style.colour ? styleText(format, text) : text);
  const findings = report.findings.toSorted((a, b) => Number(b.severity === "info") - Number(a.severity === "info"));
  const blocks = [
    ...(style.detail === "findings" ? [] : report.jobs.map((job) => jobLines(job, style, paint))),
    ...findings.map((finding) => findingLines(finding, paint)),
    [oneLine(summaryText(report))],
  ];
  return blocks.map((lines) => lines.join("\n")).join("\n\n");
}
