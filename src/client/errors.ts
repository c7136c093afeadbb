import { HqlError } from "../schema/error.js";

/** What went wrong, for code that decides whether to retry or to alert. */
export type HiveErrorKind = "connection" | "authentication" | "timeout" | "statement" | "drift" | "aborted" | "closed";

interface HiveErrorDetails {
  readonly sqlState?: string | undefined;
  readonly errorCode?: number | undefined;
  readonly cause?: unknown;
}

/**
 * A failure in talking to the server, or one that the server reported.
 *
 * @example
 * try {
 *   await hive.query(revenue);
 * } catch (error) {
 *   if (error instanceof HiveError && error.kind === "drift") console.error("Regenerate the schema.");
 * }
 */
export class HiveError extends HqlError {
  override readonly name: string = "HiveError";
  readonly kind: HiveErrorKind;
  /** The server's five-character SQLSTATE, when it refused or failed a statement. */
  readonly sqlState: string | undefined;
  /** The server's own number, such as 10001 for a missing table on Hive. */
  readonly errorCode: number | undefined;

  constructor(kind: HiveErrorKind, message: string, details: HiveErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.kind = kind;
    this.sqlState = details.sqlState;
    this.errorCode = details.errorCode;
  }
}

export function isHiveError(error: unknown, kind: HiveErrorKind): error is HiveError {
  return error instanceof HiveError && error.kind === kind;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
