import type { RewriteName, Statement } from "../../src/index.js";

/** What a hurried engineer would write, beside what typed-hql emits for the same rows. */
export interface Case {
  readonly name: string;
  readonly naive: string | readonly string[];
  readonly ours: Statement | readonly Statement[];
  /** Must be among the rewrites applied. */
  readonly rewrite?: RewriteName;
  /** Switches the rewrite on where it is no default. */
  readonly optIn?: true;
  /** Reads back what the statements wrote; otherwise the last statement's own rows are compared. */
  readonly check?: string;
  /** Empties the targets, so that one side cannot pass on what the other wrote. */
  readonly clear?: string;
  /** Set on both sides. Stock Hive gives data this size one reducer, which would hide any skew. */
  readonly reducers?: number;
}
