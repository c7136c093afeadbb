export { connect, type HiveClient } from "./client.js";
export type { ServerColumn } from "./decode/columns.js";
export { HiveError, type HiveErrorKind } from "./errors.js";
export type { AuthMode, CallOptions, ConnectOptions, Progress } from "./options.js";
export type { ServerInfo } from "./session.js";
export type { RefusedSetting } from "./settings.js";
export type { Result } from "./statement.js";
