import { type Column, column, type Expression, type Range } from "./expression.js";
import { derived, type Output, output, type Query, type Source } from "./query.js";
import { freshName } from "./reshape.js";
import { sameExpression } from "./traverse.js";

/** Collects the outputs of a derived table while the query that reads it is being written. */
export class Projection {
  readonly columns: Output[] = [];
  readonly range: Range;
  private readonly taken: Set<string> = new Set();

  constructor(alias: string) {
    this.range = { alias };
  }

  /** The column under which the reader finds this expression. One that is already there is reused. */
  add(expression: Expression, name: string = nameFor(expression), nullable: boolean = expression.nullable): Column {
    let found = this.columns.find((each) => sameExpression(each.expression, expression));
    if (found === undefined) {
      found = output(freshName(name, this.taken), expression);
      this.columns.push(found);
    }
    return column(this.range, found, nullable);
  }

  source(query: Query): Source {
    return { ...derived(query, this.range.alias), range: this.range };
  }
}

function nameFor(node: Expression): string {
  if (node.kind === "column" || node.kind === "field") return node.name;
  if (node.kind !== "call" || node.callee.kind !== "aggregate") return "expr";
  const [first] = node.args;
  return `${node.callee.name}_${first === undefined ? "rows" : nameFor(first)}`;
}
