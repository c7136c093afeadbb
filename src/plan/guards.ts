// Checks that the engine makes on each row, for faults that only the data can show.

import { BOOLEAN } from "../schema/hive-type.js";
import { call } from "./calls.js";
import type { Callee, Expression } from "./expression.js";
import { nullTest } from "./operators.js";

/** True where the condition is. Anywhere else it fails the statement, for the reason `failure`. */
export function asserted(condition: Expression, failure: string): Expression {
  const message = failure.replace(/[^\p{L}\d _.,:()]/gu, "_");
  const callee: Callee = {
    name: "assert_true",
    kind: "scalar",
    failure,
    // Hive's takes no message.
    adjust: (text, { engine }) => (engine === "spark" ? `${text.slice(0, -1)}, '${message}')` : text),
  };
  return nullTest("isNull", call(callee, [condition], BOOLEAN, true));
}
