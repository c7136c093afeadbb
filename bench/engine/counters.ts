// Local MapReduce prints each task's counters to the server's log.

export interface Counters {
  readonly jobs: number;
  /** Rows that map tasks read, those of intermediate results included. */
  readonly read: number;
  readonly shuffled: number;
  readonly largestReducer: number;
  /** The largest reducer over the mean, in the job that it belongs to. */
  readonly imbalance: number;
}

const TASK = /Final Counters for attempt_(\w+?_\d+)_([mr])_\w+: Counters: \d+((?:\n\t.*)+)/g;

export function countersIn(log: string): Counters {
  const reducersByJob = new Map<string, number[]>();
  let read = 0;
  for (const [, job = "", kind, body = ""] of log.matchAll(TASK)) {
    const counter = (name: string): number => Number(new RegExp(`\\t${name}=(\\d+)`).exec(body)?.[1] ?? 0);
    const reducers = reducersByJob.get(job) ?? [];
    reducersByJob.set(job, reducers);
    if (kind === "r") reducers.push(counter("Reduce input records"));
    else read += counter("RECORDS_IN");
  }
  const sum = (list: readonly number[]): number => list.reduce((total, each) => total + each, 0);
  const all = [...reducersByJob.values()];
  const largestReducer = Math.max(0, ...all.flat());
  const worst = all.find((reducers) => reducers.includes(largestReducer)) ?? [];
  const imbalance = largestReducer === 0 ? 1 : (largestReducer * worst.length) / sum(worst);
  return { jobs: all.length, read, shuffled: sum(all.flat()), largestReducer, imbalance };
}
