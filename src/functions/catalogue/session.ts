import { scalar } from "../entry.js";

const javaCall = scalar(["constant", "constant", "...scalar"], "string", "nullable", { volatile: true });

export const SESSION = {
  /** A random UUID, drawn anew for each row and each time a task is retried. */
  uuid: scalar([], "string", "strict", { volatile: true }),
  /** The session's current database. */
  current_database: scalar([], "string"),
  /** The user that the query runs as. */
  current_user: scalar([], "string"),
  /** The engine's version and build. */
  version: scalar([], "string"),
  /** `reflect(class, method, …)`: the result of a static Java method, as text. Many servers forbid it. */
  reflect: javaCall,
  /** `java_method(class, method, …)`: the result of a static Java method, as text. Many servers forbid it. */
  java_method: javaCall,
};
