import type { Call } from "./calls.js";
import { type ServerColumn, serverColumns } from "./decode/columns.js";
import { type AnyRow, type DeclaredColumn, rowDecoder } from "./decode/rows.js";
import { Operation } from "./operation.js";
import type { RefusedSetting, Setting } from "./settings.js";

/** One statement, ready to send. */
export interface Sendable {
  readonly hql: string;
  readonly settings: readonly Setting[];
  readonly columns?: readonly DeclaredColumn[] | undefined;
}

/** What is known about a statement besides its rows. {@link rowBatches} fills it in. */
export interface Outcome {
  columns: readonly ServerColumn[];
  refusedSettings: readonly RefusedSetting[];
}

/**
 * What `execute` returns.
 *
 * @example
 * const { rows, columns } = await hive.execute("SHOW TABLES");
 */
export interface Result extends Readonly<Outcome> {
  readonly rows: AnyRow[];
}

/** Runs a statement under its own settings. However the generator ends, the statement is closed on the server. */
export async function* rowBatches(
  call: Call,
  statement: Sendable,
  outcome: Partial<Outcome> = {},
): AsyncGenerator<AnyRow[], void> {
  const { overlay, refused } = await call.lease.settings.apply(statement.settings, call.signal);
  outcome.refusedSettings = refused;
  const operation = new Operation(call.lease.session, statement.hql, call, overlay);
  try {
    await operation.finished();
    outcome.columns = serverColumns(await operation.columns());
    const decode = rowDecoder(outcome.columns, statement.columns);
    for await (const batch of operation.batches()) yield decode(batch);
  } finally {
    await operation.close();
  }
}

export async function collect(call: Call, statement: Sendable): Promise<Result> {
  const outcome: Outcome = { columns: [], refusedSettings: [] };
  const rows: AnyRow[] = [];
  for await (const batch of rowBatches(call, statement, outcome)) for (const row of batch) rows.push(row);
  return { rows, ...outcome };
}
