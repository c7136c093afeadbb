// A select's FROM and WHERE.

import { checkPartitions, isKeyed } from "../../src/plan/checks.js";
import { type Expression, has, type Range, Trait } from "../../src/plan/expression.js";
import { conjuncts } from "../../src/plan/operators.js";
import type { Join, PartitionBound, Scan, SelectClauses, Source } from "../../src/plan/query.js";
import { keyText, stringText } from "../typescript-text.js";
import { array, type Code, call, callback, chain, hugging, indented, object, SPACE } from "./code.js";
import { type Chained, expressionCode } from "./expressions.js";
import { Callback, imported, type JobContext } from "./job-context.js";
import { handyValue, isLiteral, valueCode } from "./literals.js";
import { declaredQuery } from "./queries.js";

const JOIN_METHODS = {
  inner: "join",
  left: "leftJoin",
  right: "rightJoin",
  full: "fullJoin",
  semi: "semiJoin",
  anti: "antiJoin",
};

/** The sources that a callback gets, at one point of a query. */
export class Rows {
  readonly ranges = new Map<Range, ReadonlyMap<string, string> | undefined>();

  constructor(
    readonly job: JobContext,
    readonly outer: Callback | undefined,
  ) {}

  callback(reads: readonly Expression[]): Callback {
    return new Callback(
      this.job,
      this.outer,
      this.ranges,
      reads.some((node) => has(node, Trait.subquery)),
    );
  }

  /** One `.where` for each term. */
  filters(predicate: Expression | undefined): Code[] {
    return conjuncts(predicate).map((term) => {
      const scope = this.callback([term]);
      const body = expressionCode(term, scope);
      return [this.job.commentsOf(term), callback(".where", scope.pattern(), body)];
    });
  }
}

/** A value that is known before the run. */
export function constantCode(node: Expression, job: JobContext): Code {
  return isLiteral(node) ? valueCode(handyValue(node)) : expressionCode(node, new Callback(job, undefined));
}

export function property(name: string, value: Code): Code {
  return value === name && keyText(name) === name ? name : [`${keyText(name)}: `, value];
}

function boundCode({ key, values, from, to }: PartitionBound, job: JobContext): Code {
  const listed = values?.map((value) => constantCode(value, job));
  if (listed !== undefined) return property(key.name, listed.length === 1 ? (listed[0] as Code) : array(listed));
  const ends = Object.entries({ from, to }).flatMap(([end, value]) =>
    value ? [property(end, constantCode(value, job))] : [],
  );
  return property(key.name, object(ends));
}

function scanLinks(source: Source, { partitions, sample }: Scan, job: JobContext): Code[] {
  const links = partitions.flatMap((filter) => {
    const specs =
      filter.kind === "anyOf" ? filter.alternatives.map((all) => object(all.map((each) => boundCode(each, job)))) : [];
    return [hugging(".partition", specs.length === 1 ? (specs[0] as Code) : array(specs))];
  });
  if (checkPartitions(source) !== undefined) {
    const start = job.spanOf(source)?.start;
    const scansAll = job.file.script.findings.some(
      ({ rule, span }) => rule === "partition-required" && span.start === start,
    );
    links.push(
      call(
        ".allPartitions",
        imported(scansAll ? "the original does not bound it" : "a filter on computed values prunes it"),
      ),
    );
  }
  if (sample !== undefined) {
    const on =
      sample.on.length === 1 ? stringText(sample.on[0] as string) : `[${sample.on.map(stringText).join(", ")}]`;
    links.push(`.sample({ bucket: ${sample.bucket}, of: ${sample.of}, on: ${on} })`);
  }
  return links;
}

export function sourceCode(source: Source, job: JobContext, assumesSmall: boolean = false): Code {
  const { relation, range } = source;
  const head = relation.kind === "scan" ? job.table(relation.table) : declaredQuery(relation, range.alias, job);
  const links = relation.kind === "scan" ? scanLinks(source, relation, job) : [];
  if (relation.kind !== "scan" || relation.table.name !== range.alias) links.push(`.as(${stringText(range.alias)})`);
  if (assumesSmall) links.push(call(".assumeSmall", imported("the original hints a map join")));
  return chain(head, links);
}

function joinCode(join: Join, rows: Rows): Code {
  const { job } = rows;
  const { kind, source, on, strategy } = join;
  rows.ranges.set(source.range, undefined);
  if (kind === "cross" || on === undefined) {
    const reason = source.size === "large" ? [imported("the original joins it on no key")] : [];
    return call(".crossJoin", sourceCode(source, job), ...reason);
  }
  const keyed = isKeyed(join);
  const isMapJoin =
    keyed && (strategy === "map" || (kind === "inner" && source.size === "small" && source.relation.kind === "scan"));
  const table = sourceCode(source, job, isMapJoin && source.size === "large");
  const scope = rows.callback([on]);
  const body = expressionCode(on, scope);
  const condition = { group: [`(${scope.pattern()}) =>`, indented([SPACE, body])] };
  if (kind === "semi" || kind === "anti") rows.ranges.delete(source.range);
  const method = isMapJoin ? (kind === "left" ? "leftMapJoin" : "mapJoin") : JOIN_METHODS[kind];
  const options = keyed ? [] : [`{ noKey: ${imported("the original joins it on no key")} }`];
  return call(`.${method}`, table, condition, ...options);
}

export function inputCode(
  { from, steps, where }: Pick<SelectClauses, "steps" | "where"> & { from: Source },
  rows: Rows,
): Chained {
  const { job } = rows;
  const head = call(job.use("from"), sourceCode(from, job));
  rows.ranges.set(from.range, undefined);
  const links = steps.flatMap((step): Code[] => {
    if (step.kind === "filter") return rows.filters(step.predicate);
    if (step.kind !== "lateral") return [[job.commentsOf(step), joinCode(step, rows)]];
    const scope = rows.callback([step.call]);
    const body = expressionCode(step.call, scope);
    const gives = { group: [`(${scope.pattern()}) =>`, indented([SPACE, body])] };
    const fields = step.call.type.kind === "struct" ? step.call.type.fields : [];
    rows.ranges.set(step.range, new Map(step.columns.map(({ name }, i) => [name, fields[i]?.name ?? name])));
    return [
      [
        job.commentsOf(step),
        call(step.outer ? ".lateralViewOuter" : ".lateralView", stringText(step.range.alias), gives),
      ],
    ];
  });
  return { head, links: [...links, ...rows.filters(where)] };
}
