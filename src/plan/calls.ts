// Constructors for the expressions that change level or hold more than operands.

import { HqlError } from "../schema/error.js";
import { BOOLEAN, type HiveType, TINYINT } from "../schema/hive-type.js";
import type { ColumnDefinition } from "../schema/table-definition.js";
import {
  type Assumption,
  anyNullable,
  type Call,
  type Callee,
  deeper,
  depthOver,
  type Expression,
  type Frame,
  has,
  LEVEL_TRAITS,
  NONE,
  type Ordering,
  outputReference,
  type Raw,
  type Subquery,
  Trait,
  traitsOf,
  type Window,
} from "./expression.js";
import { expectComparable } from "./operators.js";
import type { Query } from "./query.js";
import { ruleError, type Waiver } from "./rules.js";

/** The caller has checked the operands against the function's signature and worked out its result. */
export function call(
  callee: Callee,
  args: readonly Expression[],
  type: HiveType,
  nullable: boolean,
  distinct: boolean = false,
): Call {
  let traits = traitsOf(args) | Trait.computed | (callee.volatile ? Trait.volatile : 0);
  if (callee.volatile && !callee.clock && callee.name !== "assert_true") traits |= Trait.unrepeatable;
  if (callee.kind === "aggregate") {
    if (traits & Trait.window) throw ruleError("not-aggregated", `${callee.name} cannot aggregate a window.`);
    if (traits & Trait.aggregate) traits |= Trait.nestedAggregate;
    traits = (traits & ~Trait.row) | Trait.aggregate | (distinct ? Trait.distinctAggregate : 0);
  }
  return { kind: "call", type, nullable, traits, depth: depthOver(args), args, callee, distinct };
}

/** The columns that a table function gives. */
export function tableColumns({ type, callee }: Call): ColumnDefinition[] {
  const fields = type.kind === "struct" ? type.fields : [];
  return fields.map((field) => ({ ...field, nullable: !callee.neverNull?.includes(field.name) }));
}

export interface WindowParts {
  readonly call: Call;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly Ordering[];
  readonly frame: Frame | undefined;
}

export function window({ call, partitionBy, orderBy, frame }: WindowParts): Window {
  const { callee, distinct, type } = call;
  if (callee.needsOrder && frame !== undefined)
    throw new HqlError(`${callee.name} takes no frame. Remove ${frame.unit}.`);
  const missesOwnRow = frame !== undefined && (frame.from > 0 || frame.to < 0);
  const nullable = callee.nullOverNoRows ? missesOwnRow || anyNullable(call.args) : call.nullable;
  const args = [...call.args, ...partitionBy, ...orderBy.map((each) => each.expression)];
  const inner = traitsOf(args);
  if (inner & Trait.window) throw ruleError("not-aggregated", `The window of ${callee.name} holds another window.`);
  const traits = inner | Trait.window | Trait.computed;
  const depth = depthOver(args);
  const partitionCount = partitionBy.length;
  const directions = orderBy.map(({ descending, nullsFirst }) => ({ descending, nullsFirst }));
  return { kind: "window", type, nullable, traits, depth, args, callee, distinct, partitionCount, directions, frame };
}

export function windowParts(node: Window): WindowParts {
  const sortStart = node.args.length - node.directions.length;
  const partitionStart = sortStart - node.partitionCount;
  return {
    call: call(node.callee, node.args.slice(0, partitionStart), node.type, node.nullable, node.distinct),
    partitionBy: node.args.slice(partitionStart, sortStart),
    orderBy: node.directions.map(({ descending, nullsFirst }, i) =>
      ordering(node.args[sortStart + i] as Expression, descending, nullsFirst),
    ),
    frame: node.frame,
  };
}

/** NULL sorts as the smallest value unless told otherwise, on every dialect. */
export function ordering(expression: Expression, descending: boolean = false, nullsFirst?: boolean): Ordering {
  return { expression, descending, nullsFirst: nullsFirst ?? !descending };
}

/** 1 where a grouping set leaves this key out, else 0. */
export function grouping(key: Expression): Expression {
  const args = [key];
  const traits = Trait.aggregate | Trait.computed | (key.traits & ~LEVEL_TRAITS);
  return {
    kind: "operation",
    type: TINYINT,
    nullable: false,
    traits,
    depth: depthOver(args),
    args,
    operator: "grouping",
  };
}

export function subquery(form: Subquery["form"], query: Query, value?: Expression): Subquery {
  const [first] = query.columns;
  if (first === undefined || (form !== "exists" && query.columns.length > 1)) {
    throw new HqlError(`A subquery used as a value must select one column, but selects ${query.columns.length}.`);
  }
  if (value !== undefined) expectComparable(value, outputReference(first));
  const args = value === undefined ? NONE : [value];
  const traits = traitsOf(args) | query.traits | Trait.subquery | Trait.computed;
  const type = form === "scalar" ? first.type : BOOLEAN;
  const nullable = form === "scalar" || (value !== undefined && (value.nullable || first.nullable));
  const depth = deeper(Math.max(query.depth, value?.depth ?? 0), "A subquery");
  return { kind: "subquery", type, nullable, traits, depth, args, form, query };
}

export function assumption(value: Expression, waiver: Waiver): Assumption {
  const args = [value];
  const { type, traits } = value;
  return { kind: "assumption", type, nullable: false, traits, depth: depthOver(args), args, waiver };
}

/** Nothing is known of the text, so it counts as volatile: no rewrite moves or repeats it. */
export function raw(
  parts: readonly string[],
  args: readonly Expression[],
  result: { readonly type: HiveType; readonly nullable: boolean; readonly aggregate: boolean },
  waiver: Waiver,
): Raw {
  let traits = traitsOf(args) | Trait.computed | Trait.volatile | Trait.unrepeatable;
  if (result.aggregate) traits = (traits & ~Trait.row) | Trait.aggregate;
  const { type, nullable } = result;
  return { kind: "raw", type, nullable, traits, depth: depthOver(args), args, parts, waiver };
}

/** Whether this very node, not just something inside it, turns a group's rows into one value. */
export function isAggregate(node: Expression): boolean {
  if (node.kind === "call") return node.callee.kind === "aggregate";
  if (node.kind === "operation") return node.operator === "grouping";
  return node.kind === "raw" && has(node, Trait.aggregate) && (traitsOf(node.args) & Trait.aggregate) === 0;
}
