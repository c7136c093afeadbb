/** One measure beside the best peer. `ratio` is how many times better typed-hql is. */
export interface Comparison {
  readonly measure: string;
  readonly figures: Readonly<Record<string, number>>;
  readonly better: "higher" | "lower";
  readonly target: number;
}

export const OURS = "typed-hql";

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function report(title: string, comparisons: readonly Comparison[]): void {
  console.log(`\n${title}`);
  const rows = comparisons.map(({ measure, figures, better, target }) => {
    const { [OURS]: ours = Number.NaN, ...peers } = figures;
    const ratio =
      better === "higher" ? ours / Math.max(...Object.values(peers)) : Math.min(...Object.values(peers)) / ours;
    const shown = Object.entries(figures).map(([name, value]) => [name, Number(value.toPrecision(3))]);
    return [measure, { ...Object.fromEntries(shown), ratio: Number(ratio.toFixed(2)), target, met: ratio >= target }];
  });
  console.table(Object.fromEntries(rows));
}
