// One page with no outside resource. Without its script it still works, less search and tracing.

import { createHash } from "node:crypto";
import { groupBy } from "../../findings.js";
import type { Finding, JobReport, Report } from "../../report.js";
import { SEVERITIES } from "../../rules.js";
import { factsOf, placeText, sourcesText, summaryText } from "../words.js";
import { SCRIPT, STYLE } from "./assets.js";
import { type Arrow, type Box, columnGraph, graphOf } from "./graph.js";
import { highlighted, highlightedDiff } from "./highlight.js";
import { html, Markup } from "./markup.js";

/** A graph of more arrows than this is slow to lay out and too dense to read. */
const MAX_ARROWS = 2500;

/** A job with its place on the page. */
interface Entry {
  readonly job: JobReport;
  readonly anchor: string;
  readonly findings: readonly Finding[];
}

function worst({ findings }: Entry): string {
  return SEVERITIES.find((severity) => findings.some((each) => each.severity === severity)) ?? "clean";
}

function findingCard(finding: Finding, anchor: string | undefined): Markup {
  const { severity, rule, cause, fix, code } = finding;
  const place = placeText(finding);
  return html`<li class="finding ${severity}"><p><b class="badge ${severity}">${severity}</b> <b>${rule}</b> <span class="place">${anchor ? html`<a href="#${anchor}">${place}</a>` : place}</span></p><p>${cause}</p>${code !== "" && html`<pre>${code}</pre>`}<p class="fix">Fix: ${fix}</p></li>`;
}

function warehouseGraph(entries: readonly Entry[]): Markup {
  const boxes: Box[] = [];
  const tables = new Map<string, number>();
  const tableBox = (title: string): number => {
    if (!tables.has(title)) tables.set(title, boxes.push({ title, kind: "read", rows: [] }) - 1);
    return tables.get(title) as number;
  };
  const arrows = entries.flatMap((entry): Arrow[] => {
    const { name, reads, writes } = entry.job;
    const at = boxes.push({ title: name, kind: `job ${worst(entry)}`, link: `#${entry.anchor}`, rows: [] }) - 1;
    const boxesOf = (uses: readonly { table: string }[]): number[] => [
      ...new Set(uses.map(({ table }) => tableBox(table))),
    ];
    return [...boxesOf(reads).map((from) => ({ from, to: at })), ...boxesOf(writes).map((to) => ({ from: at, to }))];
  });
  if (arrows.length <= MAX_ARROWS) return graphOf("Tables and jobs", boxes, arrows, 36);
  return html`<p>There are too many tables and jobs for one graph. Each job has its own.</p>`;
}

interface Neighbours {
  readonly readers: ReadonlyMap<string, readonly { readonly entry: Entry }[]>;
  readonly writers: ReadonlyMap<string, readonly { readonly entry: Entry }[]>;
}

const LISTED_NEIGHBOURS = 12;

function neighbourRow(
  label: string,
  self: Entry,
  uses: readonly { table: string }[],
  others: Neighbours["readers"],
): Markup | false {
  const found = new Set(uses.flatMap(({ table }) => others.get(table) ?? []).map(({ entry }) => entry));
  found.delete(self);
  const links = [...found]
    .slice(0, LISTED_NEIGHBOURS)
    .map(({ job, anchor }) => html`<a href="#${anchor}">${job.name}</a> `);
  const more = found.size > links.length && `and ${found.size - links.length} more`;
  return links.length > 0 && html`<tr><th>${label}</th><td colspan="2" class="links">${links}${more}</td></tr>`;
}

function jobSection(entry: Entry, { readers, writers }: Neighbours): Markup {
  const { job, anchor, findings } = entry;
  const { name, change, lineage, hql } = job;
  const facts = factsOf(job).map(
    ({ label, name: subject, detail, notable }) =>
      html`<tr class="${notable && "notable"}"><th>${label}</th>${subject ? html`<td class="name">${subject}</td> <td>${detail}</td>` : html`<td colspan="2">${detail}</td>`}</tr>\n`,
  );
  const columns = lineage.map(
    (each) => html`<tr><td class="name">${each.table}.${each.column}</td> <td>${sourcesText(each)}</td></tr>\n`,
  );
  const arrows = lineage.reduce((sum, { sources }) => sum + sources.length, 0);
  return html`<section id="${anchor}" class="job">
<h2>${name} ${change && html`<b class="badge ${change.status}">${change.status}</b>`} <span class="place">${placeText(job)}</span></h2>
<ul class="findings">${findings.map((finding) => findingCard(finding, undefined))}</ul>
<table><tbody>${facts}</tbody><tfoot>${neighbourRow("fed by", entry, job.reads, writers)}${neighbourRow("feeds", entry, job.writes, readers)}</tfoot></table>
${change?.diff ? html`<h3>Changes to the HQL</h3>${highlightedDiff(change.diff)}` : ""}
<div class="pair">${lineage.length > 0 && html`<div><h3>Lineage</h3>${arrows <= MAX_ARROWS && columnGraph(lineage)}<details><summary>As a list</summary><table>${columns}</table></details></div>`}
<div class="script"><h3>HQL</h3>${highlighted(hql.trimEnd())}</div></div>
</section>\n`;
}

function digest(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

export function htmlReport(report: Report): string {
  const byJob = groupBy(
    report.findings.flatMap((finding) => finding.jobs.map((id) => ({ id, finding }))),
    ({ id }) => id,
  );
  const entries = report.jobs.map((job, i): Entry => {
    const findings = (byJob.get(job.id) ?? []).map(({ finding }) => finding);
    return { job, anchor: `job-${i + 1}`, findings };
  });
  const anchors = new Map(entries.map(({ job, anchor }) => [job.id, anchor]));
  const users = (side: "reads" | "writes"): Neighbours["readers"] =>
    groupBy(
      entries.flatMap((entry) => entry.job[side].map(({ table }) => ({ table, entry }))),
      ({ table }) => table,
    );
  const neighbours = { readers: users("reads"), writers: users("writes") };
  const links = entries.map(
    (entry) =>
      html`<li><a href="#${entry.anchor}" title="${entry.job.id}"><span>${entry.job.name}</span>${entry.job.change && html`<small>${entry.job.change.status}</small>`}${entry.findings.length > 0 && html`<b class="badge ${worst(entry)}">${entry.findings.length}</b>`}</a></li>\n`,
  );
  const findings = SEVERITIES.flatMap((severity) => report.findings.filter((each) => each.severity === severity));
  const policy = `default-src 'none'; style-src ${digest(STYLE)}; script-src ${digest(SCRIPT)}; base-uri 'none'`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>typed-hql review</title><style>${new Markup(STYLE)}</style></head>
<body><nav><h1><a href="#overview">typed-hql review</a></h1>
<input id="search" type="search" placeholder="Job, table, column or rule  ( / )" aria-label="Search" autocomplete="off">
<p id="count" role="status"></p><a href="#overview" id="home">Overview</a>
<ul id="jobs">${links}</ul></nav>
<main>${entries.map((entry) => jobSection(entry, neighbours))}<section id="overview">
<h2>Overview</h2><p class="summary">${summaryText(report)}</p>
<ul class="findings">${findings.map((finding) => findingCard(finding, anchors.get(finding.jobs[0] ?? "")))}</ul>
${entries.length > 0 && html`<h3>Tables and jobs</h3>${warehouseGraph(entries)}`}
</section></main><script>${new Markup(SCRIPT)}</script></body></html>`.text;
}
