const keyOf = (row: object) =>
  JSON.stringify(Object.entries(row).sort(), (_, value) => (typeof value === "bigint" ? `${value}n` : value));

/** Rows in one fixed order, to compare results whose order does not matter. */
export function sorted<Row extends object>(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

export function groupsOf<Row>(rows: readonly Row[], key: (row: Row) => unknown): Row[][] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) groups.set(keyOf([key(row)]), [...(groups.get(keyOf([key(row)])) ?? []), row]);
  return [...groups.values()];
}
