import { HqlError, showValue } from "../schema/error.js";

/** The longest delay that `setTimeout` takes; past it a timer fires at once. */
const LONGEST_DELAY = 2 ** 31 - 1;

/** Checks an option that counts milliseconds, sessions or rows. */
export function checkCount<T extends number | undefined>(value: T, option: string): T {
  if (value === undefined || (Number.isInteger(value) && value > 0 && value <= LONGEST_DELAY)) return value;
  throw new HqlError(`${option} must be a whole number from 1 to ${LONGEST_DELAY}, but is ${showValue(value)}.`);
}

/** Waits for `work`, or throws the signal's reason. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits for `work`, or throws what `late` returns. The work itself goes on. */
export function within<T>(milliseconds: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** For a promise whose failure is reported elsewhere or no longer matters. */
export function ignore(): void {}
