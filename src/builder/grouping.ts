// The step from a query's rows to its output: `select`, and `groupBy` with `aggregate`.

import { checkOutputs } from "../plan/checks.js";
import { isConstant } from "../plan/constants.js";
import { type Expression, NONE } from "../plan/expression.js";
import { traced } from "../plan/origin.js";
import {
  cubeSets,
  type Output,
  output,
  rollupSets,
  type SelectClauses,
  type Source,
  type Step,
  select,
} from "../plan/query.js";
import { rangesOf } from "../plan/reshape.js";
import { enforce, type Waiver } from "../plan/rules.js";
import { replaceIn, sameExpression } from "../plan/traverse.js";
import { HqlError, showValue } from "../schema/error.js";
import { runCallback } from "./callback.js";
import { keepRanked } from "./ranking.js";
import { checkOutputNames, outputsOf, rowFrom } from "./rows.js";
import { SelectBuilder } from "./select-builder.js";

/** The rows that a query has so far. */
export interface Input {
  readonly from: Source;
  readonly steps: readonly Step[];
  readonly predicate: Expression | undefined;
  readonly scope: object;
  /** The same rows over new ranges, if they were made outside the running callback. */
  borrow?(): Input | undefined;
}

type Sets = SelectClauses["groupingSets"];

export function finish(
  { from, steps, predicate }: Input,
  columns: readonly Output[],
  waiver: Waiver | undefined,
  groupBy?: readonly Expression[],
  groupingSets?: Sets,
): SelectBuilder {
  if (columns.length === 0) throw new HqlError("A query must select at least one column.");
  const waivers = waiver === undefined ? NONE : [waiver];
  const query = select({ columns, from, steps, where: predicate, groupBy, groupingSets, waivers });
  enforce(checkOutputs(query));
  return new SelectBuilder(traced(steps.length === 0 ? query : keepRanked(query)));
}

/** HQL names a key by its expression, so it cannot leave out one of two that are alike, or make a constant NULL. */
function checkSetKeys(keys: readonly Output[], sets: NonNullable<Sets>): void {
  keys.forEach(({ name, expression }, at) => {
    if (sets.every((set) => set.includes(at))) return;
    if (isConstant(expression)) {
      throw new HqlError(
        `The key ${name} is a constant, which a grouping set cannot leave out. Give it in .aggregate.`,
      );
    }
    const twin = keys.find((other, i) => i !== at && sameExpression(other.expression, expression));
    if (twin === undefined) return;
    throw new HqlError(`Grouping sets cannot tell the keys ${name} and ${twin.name} apart. Give one in .aggregate.`);
  });
}

export class GroupedBuilder {
  constructor(
    private readonly input: Input,
    private readonly keys: readonly Output[],
    private readonly sets: Sets,
    private readonly waiver: Waiver | undefined,
  ) {}

  private over(input: Input): GroupedBuilder {
    const [before, after] = [rangesOf(this.input), rangesOf(input)];
    const moved = (node: Expression): Expression | undefined => {
      if (node.kind !== "column") return undefined;
      return { ...node, range: after[before.indexOf(node.range)] ?? node.range };
    };
    const keys = this.keys.map((key) => output(key.name, replaceIn(key.expression, moved)));
    return new GroupedBuilder(input, keys, this.sets, this.waiver);
  }

  private withSets(sets: NonNullable<Sets>): GroupedBuilder {
    checkSetKeys(this.keys, sets);
    const keys = this.keys.map(({ name, expression }) => output(name, { ...expression, nullable: true }));
    return new GroupedBuilder(this.input, keys, sets, this.waiver);
  }

  groupingSets(sets: readonly (readonly string[])[]): GroupedBuilder {
    const names = this.keys.map((key) => key.name);
    const position = (name: string): number => {
      if (names.includes(String(name))) return names.indexOf(String(name));
      throw new HqlError(`A grouping set names ${showValue(name)}, but the keys are ${names.join(", ")}.`);
    };
    if (!Array.isArray(sets) || !sets.every(Array.isArray) || sets.every((set) => set.length === 0)) {
      throw new HqlError('groupingSets takes lists of keys, one at least not empty: [["a", "b"], ["a"], []].');
    }
    return this.withSets(sets.map((set) => set.map(position)));
  }

  rollup(): GroupedBuilder {
    return this.withSets(rollupSets(this.keys.length));
  }

  cube(): GroupedBuilder {
    return this.withSets(cubeSets(this.keys.length));
  }

  select(): never {
    throw new HqlError("After .groupBy comes .aggregate. It gives the keys, and then its own columns.");
  }

  aggregate(callback: unknown): SelectBuilder {
    const copy = this.input.borrow?.();
    if (copy !== undefined) return this.over(copy).aggregate(callback);
    const { input, keys, sets } = this;
    const keyRow = rowFrom(keys, (key) => key.expression);
    const given = runCallback(callback, input.scope, outputsOf, keyRow, keys.length > 0);
    const columns = [...keys, ...given.columns];
    if (keys.some((key) => given.columns.some(({ name }) => name.length === key.name.length)))
      checkOutputNames(columns);
    const groupBy = keys.map((key) => key.expression);
    return finish(input, columns, this.waiver ?? given.waiver, groupBy, sets);
  }
}
