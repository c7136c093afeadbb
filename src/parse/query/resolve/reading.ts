import type { Path } from "../../../plan/commands.js";
import type { Callee, Expression, Range } from "../../../plan/expression.js";
import type { Query } from "../../../plan/query.js";
import { HqlError } from "../../../schema/error.js";
import type { StructField } from "../../../schema/hive-type.js";
import type { TableName } from "../../base-parser.js";
import { ParseError } from "../../diagnostic.js";
import type { Span } from "../../source.js";
import type { Note, TextFinding } from "../script-model.js";
import type { Syntax } from "../syntax.js";
import type { Guesses } from "./guesses.js";
import { Parameters } from "./parameters.js";
import type { Tables } from "./tables.js";

/** A statement that parses but has no meaning. With a `rule`, the fault is the script's and not a gap of ours. */
export class ResolveError extends ParseError {
  constructor(
    message: string,
    span: Span,
    readonly rule?: string,
  ) {
    super(message, span);
  }
}

export function unsupported(construct: string, span: Span): ResolveError {
  return new ResolveError(`${construct} is not supported. Write it another way, or keep this file as HQL.`, span);
}

/** Gives a place to what the plan's constructors refuse. */
export function placed(error: unknown, span: Span): unknown {
  if (!(error instanceof HqlError)) return error;
  const message = error.message.replace(/^[a-z-]+: /, "").replace(/ Fix: .*$/s, "");
  return new ResolveError(message, span, error.rule);
}

function differsByOneSlip(a: string, b: string): boolean {
  let head = 0;
  while (head < a.length && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Math.max(a.length, b.length) - head - tail <= (a.length > 4 ? 2 : 1);
}

export function suggestion(name: string, known: Iterable<string>): string {
  for (const each of known) if (differsByOneSlip(name, each)) return ` Did you mean ${each}?`;
  return "";
}

/** No expression shallower than this can have doubled often. */
const SHALLOW = 4;
/** How many nodes an expression may have beyond those that the script spells out. */
const MAX_GROWTH = 100_000;

export interface Macro {
  readonly parameters: readonly StructField[];
  readonly body: Syntax;
}

/** What is known while one script is read, and what is found on the way. */
export class Reading {
  readonly findings: TextFinding[] = [];
  readonly notes: Note[] = [];
  readonly spans = new Map<object, Span>();
  /** The names of CTEs and views. */
  readonly names = new Map<Query, string>();
  /** The partition keys that Hive prunes by, although the plan holds no bound on them. */
  readonly pruned = new Map<Range, Set<string>>();
  /** Tests of a partition key that prune nothing. They matter only if nothing else bounds the key. */
  readonly unpruned: { readonly range: Range; readonly key: string; readonly message: string; readonly span: Span }[] =
    [];
  readonly jars: string[] = [];
  readonly files: Path[] = [];
  readonly functions = new Map<string, Callee["implementation"]>();
  readonly macros = new Map<string, Macro>();
  macroCalls = 0;
  readonly fragments = new Map<string, readonly string[]>();
  readonly parameters: Parameters;
  private readonly sizes = new Map<Expression, number>();
  private readonly reported = new Set<string>();

  constructor(
    readonly tables: Tables,
    readonly guesses: Guesses,
  ) {
    this.parameters = new Parameters(guesses);
  }

  at<Node extends object>(node: Node, span: Span | undefined): Node {
    if (span !== undefined && !this.spans.has(node)) this.spans.set(node, span);
    return node;
  }

  /** A node that takes another's place. */
  like<Node extends object>(node: Node, old: object): Node {
    return this.at(node, this.spans.get(old));
  }

  report(rule: string, severity: TextFinding["severity"], message: string, { start, end }: Span): void {
    const key = `${start} ${rule} ${message}`;
    if (this.reported.has(key)) return;
    this.reported.add(key);
    this.findings.push({ rule, severity, message, span: { start, end } });
  }

  /** An alias, a macro or a CASE can repeat an expression, and nested they double it each time. */
  checkGrowth(node: Expression, span: Span): Expression {
    if (node.depth < SHALLOW || this.sizeOf(node) <= MAX_GROWTH + 4 * this.spans.size) return node;
    throw new ResolveError(
      "This expression grows too large once what it repeats is written out. Compute its parts in a subquery.",
      span,
    );
  }

  private sizeOf(node: Expression): number {
    if (node.args.length === 0) return 1;
    const size = this.sizes.get(node) ?? node.args.reduce((sum, arg) => sum + this.sizeOf(arg), 1);
    this.sizes.set(node, size);
    return size;
  }

  /** A view that ends with the session is a query with a name, like a CTE. */
  defineView(name: TableName, query: Query): void {
    this.tables.define(name, query);
    this.names.set(query, name.name);
  }

  /** Records a way in which the plan differs from the text. */
  note(text: string, { start, end }: Span): void {
    if (this.reported.has(text)) return;
    this.reported.add(text);
    this.notes.push({ text, span: { start, end } });
  }
}
