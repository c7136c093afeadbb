import type { Expression } from "../../plan/expression.js";
import type { Select } from "../../plan/query.js";
import { expressionsOf, visitExpression } from "../../plan/traverse.js";
import type { ReviewRule } from "../rules.js";
import type { Survey } from "../survey.js";

export interface Doubt {
  readonly rule: ReviewRule;
  readonly cause: string;
  readonly fix?: string;
  /** The node at fault, and then nodes round it whose place will do if its own is not known. */
  readonly at: readonly (object | undefined)[];
}

/** A check on plans, which serves TypeScript jobs and HQL alike. */
export type Check = (survey: Survey) => Iterable<Doubt>;

/** Each node of a select's own clauses, once. */
export function nodesOf(query: Select): Set<Expression> {
  const nodes = new Set<Expression>();
  for (const root of expressionsOf(query)) visitExpression(root, (node) => nodes.add(node));
  return nodes;
}
