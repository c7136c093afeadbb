import type { Query } from "../../../plan/query.js";
import type { Statement } from "../../../plan/statement.js";
import type { DirectoryTarget } from "../syntax.js";
import type { Reading } from "./reading.js";

export function resolveDirectory(target: DirectoryTarget, query: Query, reading: Reading): Statement {
  return reading.at({ kind: "fetch", query }, target);
}
