import type { Setting } from "../dialect/setting.js";
import type { Call } from "./calls.js";
import { type ServerColumn, serverColumns } from "./decode/columns.js";
import { type AnyRow, type DeclaredColumn, rowDecoder } from "./decode/rows.js";
import { Operation } from "./operation.js";
import type { RefusedSetting } from "./settings.js";

/** One statement, ready to send. */
export interface Sendable {
  readonly hql: string;
  readonly settings: readonly Setting[];
  readonly columns?: readonly DeclaredColumn[] | undefined;
}

/**
 * What `execute` returns.
 *
 * @example
 * const { rows, columns } = await hive.execute("SHOW TABLES");
 */
export interface Result {
  readonly rows: AnyRow[];
  readonly columns: readonly ServerColumn[];
}

/** What is known about a statement besides its rows. {@link rowBatches} fills it in as it goes. */
export interface Outcome {
  sent: boolean;
  columns: readonly ServerColumn[];
  refusedSettings: readonly RefusedSetting[];
}

export function newOutcome(): Outcome {
  return { sent: false, columns: [], refusedSettings: [] };
}

/** Runs a statement under its own settings. However the generator ends, the statement is closed on the server. */
export async function* rowBatches(
  call: Call,
  statement: Sendable,
  outcome: Outcome = newOutcome(),
): AsyncGenerator<AnyRow[], void> {
  const { overlay, refused } = await call.lease.settings.apply(statement.settings, call.signal);
  outcome.refusedSettings = refused;
  const operation = new Operation(call.lease.session, statement.hql, call, overlay);
  outcome.sent = true;
  try {
    await operation.finished();
    outcome.columns = serverColumns(await operation.columns());
    const decode = rowDecoder(outcome.columns, statement.columns);
    for await (const batch of operation.batches()) yield decode(batch);
  } finally {
    await operation.close();
  }
}

export async function allRows(batches: AsyncIterable<readonly AnyRow[]>): Promise<AnyRow[]> {
  const rows: AnyRow[] = [];
  for await (const batch of batches) for (const row of batch) rows.push(row);
  return rows;
}

export async function collect(call: Call, statement: Sendable): Promise<Result> {
  const outcome = newOutcome();
  return { rows: await allRows(rowBatches(call, statement, outcome)), columns: outcome.columns };
}
