const BRAND: unique symbol = Symbol.for("typed-hql.error");

/**
 * A query, schema or value that typed-hql refuses. `rule` is set when one of the named rules refused it.
 *
 * @example
 * try {
 *   query.toHql();
 * } catch (error) {
 *   if (error instanceof HqlError) console.error(error.rule, error.message);
 * }
 */
export class HqlError extends Error {
  override readonly name: string = "HqlError";
  readonly rule: string | undefined;

  constructor(message: string, options?: { readonly rule?: string; readonly cause?: unknown }) {
    super(options?.rule === undefined ? message : `${options.rule}: ${message}`, options);
    this.rule = options?.rule;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Each entry point and module format has its own copy of this class, and `instanceof` must see through that. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must keep the ordinary test
    return this === HqlError ? BRAND in Object(value) : Function.prototype[Symbol.hasInstance].call(this, value);
  }
}

/** Shows a caller's value inside an error message, cut to a readable length. */
export function showValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return String(value);
}
