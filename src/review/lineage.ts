import type { Call, Expression, Range } from "../plan/expression.js";
import { isJoin, type LateralView, type Query, type Scan, type Select } from "../plan/query.js";
import { qualifiedName, type TableDefinition } from "../schema/table-definition.js";

export interface TableColumn {
  readonly table: TableDefinition;
  readonly column: string;
}

/** What a value is computed from. */
export interface Origins {
  readonly columns: ReadonlyMap<string, TableColumn>;
  /** A call that reads the clock. */
  readonly clock: Call | undefined;
}

const NOTHING: Origins = { columns: new Map(), clock: undefined };

function united(all: readonly Origins[]): Origins {
  const some = all.filter((each) => each !== NOTHING);
  if (some.length < 2) return some[0] ?? NOTHING;
  return {
    columns: new Map(some.flatMap((each) => [...each.columns])),
    clock: some.find((each) => each.clock)?.clock,
  };
}

/** Follows values back to the tables that they come from. Each output of each query is followed once. */
export class Lineage {
  private readonly ranges = new Map<Range, Scan | Query | LateralView>();
  private readonly outputs = new Map<Query, Map<string, Origins>>();

  /** `selects` are all those whose columns will be asked about, inner ones included. */
  constructor(selects: readonly Select[]) {
    for (const query of selects) this.add(query);
  }

  add({ from, steps }: Select): void {
    if (from !== undefined) this.ranges.set(from.range, from.relation);
    for (const step of steps) {
      if (isJoin(step)) this.ranges.set(step.source.range, step.source.relation);
      else if (step.kind === "lateral") this.ranges.set(step.range, step);
    }
  }

  of(node: Expression): Origins {
    if (node.kind === "column") return this.ofColumn(this.ranges.get(node.range), node.name);
    const parts = node.args.map((arg) => this.of(arg));
    if (node.kind === "call" && node.callee.clock) parts.push({ columns: NOTHING.columns, clock: node });
    if (node.kind === "subquery" && node.form !== "exists") parts.push(this.ofRow(node.query));
    return united(parts);
  }

  ofOutput(query: Query, name: string): Origins {
    let known = this.outputs.get(query);
    if (known === undefined) {
      known = new Map(query.columns.map((each, i) => [each.name.toLowerCase(), this.follow(query, each.name, i)]));
      this.outputs.set(query, known);
    }
    return known.get(name.toLowerCase()) ?? NOTHING;
  }

  private ofColumn(owner: Scan | Query | LateralView | undefined, column: string): Origins {
    if (owner === undefined) return NOTHING;
    if (owner.kind === "lateral") return this.of(owner.call);
    if (owner.kind !== "scan") return this.ofOutput(owner, column);
    const { table } = owner;
    return { columns: new Map([[`${qualifiedName(table)}\0${column}`, { table, column }]]), clock: undefined };
  }

  private ofRow(query: Query): Origins {
    return united(query.columns.map(({ name }) => this.ofOutput(query, name)));
  }

  private follow(query: Query, name: string, position: number): Origins {
    switch (query.kind) {
      case "select":
        return this.of(query.columns[position]?.expression as Expression);
      case "setOperation": {
        // What EXCEPT takes away gives no value to the result.
        const branches = query.operator.startsWith("EXCEPT") ? query.branches.slice(0, 1) : query.branches;
        return united(branches.map((branch) => this.ofOutput(branch, name)));
      }
      case "transform":
        return this.ofRow(query.input);
      default:
        return NOTHING;
    }
  }
}
