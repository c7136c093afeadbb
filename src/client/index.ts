export { connect, type ExplainOptions, type HiveClient } from "./client.js";
export type { ServerColumn } from "./decode/columns.js";
export { HiveError, type HiveErrorKind } from "./errors.js";
export type { AuthMode, CallOptions, ConnectOptions, Progress, QueryOptions } from "./options.js";
export { JobError, type RunOptions, type RunReport, type RunStatement, type StatementReport } from "./run.js";
export type { ServerInfo } from "./session.js";
export type { RefusedSetting } from "./settings.js";
export type { Result } from "./statement.js";
