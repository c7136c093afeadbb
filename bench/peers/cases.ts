// What every library builds. Each case makes its query from nothing and renders it; only tables are made once.

export const CASES = ["simple filter", "3-table join", "CTE + window + union", "200 columns, IN of 1,000"] as const;

/** `n` changes from call to call, so that no two queries in a row are alike. */
export type Cases = Record<(typeof CASES)[number], (n: number) => string>;

export const WIDE_COLUMNS: readonly string[] = Array.from({ length: 200 }, (_, i) => `c${i}`);
export const IDS: number[] = Array.from({ length: 1000 }, (_, i) => i * 7);
export const DAY = "2031-03-01";
