// Lineage as SVG. dagre places the boxes.

import { Graph, layout } from "@dagrejs/dagre";
import { groupBy } from "../../findings.js";
import type { ColumnLineage, ColumnName } from "../../report.js";
import { html, type Markup } from "./markup.js";

const CHARACTER = 7.3;
const PADDING = 10;
const TITLE = 26;
const ROW = 19;
const LONGEST_LABEL = 44;
const LONGEST_ROUTE = 5;

export interface Box {
  readonly title: string;
  readonly kind: string;
  readonly link?: string | undefined;
  readonly rows: readonly string[];
}

interface Point {
  readonly x: number;
  readonly y: number;
}

/** From one box to another, by position in the list; with rows, from one row to another. */
export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly rows?: readonly [number, number];
}

type Placed = Box & Point & { readonly width: number; readonly height: number };

function label(text: string): string {
  return text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
}

/** The arrows that cross few columns. Each crossing is a node to dagre, so a long chain of jobs would take minutes. */
function shortArrows(arrows: readonly Arrow[]): Arrow[] {
  const [entering, leaving] = [groupBy(arrows, ({ to }) => to), groupBy(arrows, ({ from }) => from)];
  const depths = new Map<number, number>();
  const depth = (box: number): number => {
    // Setting it first ends a cycle.
    if (!depths.has(box))
      depths.set(box, 0).set(box, Math.max(0, ...(entering.get(box) ?? []).map(({ from }) => depth(from) + 1)));
    return depths.get(box) as number;
  };
  const column = (box: number): number =>
    entering.has(box) ? depth(box) : Math.min(...(leaving.get(box) ?? []).map(({ to }) => depth(to))) - 1;
  return arrows.filter(({ from, to }) => Math.abs(depth(to) - column(from)) <= LONGEST_ROUTE);
}

interface Arrangement {
  /** Each box with its top left corner. */
  readonly placed: readonly Placed[];
  /** The points by which an arrow passes the columns between its ends. */
  bends(arrow: Arrow): readonly Point[];
}

/** Boxes are named by position, since dagre keeps them in plain objects. */
function arranged(boxes: readonly Box[], arrows: readonly Arrow[], gap: number): Arrangement {
  const graph = new Graph();
  graph.setGraph({
    rankdir: "LR",
    nodesep: 14,
    edgesep: 4,
    ranksep: gap,
    marginx: 4,
    marginy: 4,
    ranker: "tight-tree",
  });
  const sized = boxes.map((box) => {
    const longest = box.rows.reduce((most, row) => Math.max(most, label(row).length), label(box.title).length);
    const height = TITLE + box.rows.length * ROW + (box.rows.length > 0 ? 4 : 0);
    return { ...box, width: Math.ceil(longest * CHARACTER + 2 * PADDING), height, x: 0, y: 0 };
  });
  for (const [i, box] of sized.entries()) graph.setNode(`n${i}`, box);
  for (const { from, to } of shortArrows(arrows)) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);
  return {
    placed: sized.map((box) => ({
      ...box,
      x: Math.round(box.x - box.width / 2),
      y: Math.round(box.y - box.height / 2),
    })),
    bends: ({ from, to }) => {
      const points: Point[] = graph.edge(`n${from}`, `n${to}`)?.points ?? [];
      return points.length > 3 ? points.slice(1, -1).map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) })) : [];
    },
  };
}

/** Level at each point, with a head at the last. */
function curve(points: readonly Point[], direction: number): string {
  const steps = points.map(({ x, y }, i) => {
    const before = points[i - 1];
    const middle = before && Math.round((before.x + x) / 2);
    return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return `${steps.join("")}m${-5 * direction} -3l${5 * direction} 3l${-5 * direction} 3`;
}

function drawnBox({ x, y, width, height, title, kind, link, rows }: Placed, i: number): Markup {
  const cells = rows.map(
    (row, at) =>
      html`<g class="cell" data-id="${i}.${at}" data-name="${title}.${row}"><rect x="1" y="${TITLE + at * ROW}" width="${width - 2}" height="${ROW}"/><text x="${PADDING}" y="${TITLE + at * ROW + 14}">${label(row)}</text></g>`,
  );
  const head = html`<g class="head" data-id="${i}" data-name="${title}"><title>${title}</title><rect width="${width}" height="${height}" rx="5"/><text x="${PADDING}" y="17">${label(title)}</text></g>`;
  return html`<g class="box ${kind}" transform="translate(${x} ${y})">${link ? html`<a href="${link}">${head}</a>` : head}${cells}</g>`;
}

export function graphOf(name: string, boxes: readonly Box[], arrows: readonly Arrow[], gap: number): Markup {
  const { placed, bends } = arranged(boxes, arrows, gap);
  const paths = arrows.map((arrow) => {
    const { from, to, rows } = arrow;
    const [start, end] = [placed[from] as Placed, placed[to] as Placed];
    // A job that reads what it writes has an arrow back, which runs under the one forward.
    const back = end.x < start.x;
    const port = (box: Placed, right: boolean, row: number | undefined): Point => ({
      x: right ? box.x + box.width : box.x,
      y: box.y + (row === undefined ? TITLE / 2 + (back ? 7 : 0) : TITLE + row * ROW + 10),
    });
    const points = [port(start, !back, rows?.[0]), ...bends(arrow), port(end, back, rows?.[1])];
    const [a, b] = rows ? [`${from}.${rows[0]}`, `${to}.${rows[1]}`] : [from, to];
    return html`<path data-from="${a}" data-to="${b}" d="${curve(points, back ? -1 : 1)}"/>`;
  });
  const width = placed.reduce((most, box) => Math.max(most, box.x + box.width), 0) + 4;
  const height = placed.reduce((most, box) => Math.max(most, box.y + box.height), 0) + 4;
  return html`<div class="graph"><svg role="group" aria-label="${name}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${paths}${placed.map(drawnBox)}</svg></div>`;
}

/** Tables as boxes and columns as their rows. A table that is both read and written has a box on each side. */
export function columnGraph(lineage: readonly ColumnLineage[]): Markup {
  const boxes = new Map<string, Box & { readonly at: number; readonly rows: string[] }>();
  const cellOf = (kind: string, { table, column }: ColumnName): [number, number] => {
    const box = boxes.get(kind + table) ?? { title: table, kind, at: boxes.size, rows: [] as string[] };
    boxes.set(kind + table, box);
    const row = box.rows.indexOf(column);
    return [box.at, row < 0 ? box.rows.push(column) - 1 : row];
  };
  const arrows = lineage.flatMap((target) => {
    const [to, toRow] = cellOf("written", target);
    return target.sources.map((source): Arrow => {
      const [from, fromRow] = cellOf("read", source);
      return { from, to, rows: [fromRow, toRow] };
    });
  });
  return graphOf("Lineage by column", [...boxes.values()], arrows, 150);
}
