export type { EngineName } from "./engines.js";
export type { InputRow } from "./input-row.js";
export { type LocalHive, type LocalHiveOptions, startLocalHive } from "./local-hive.js";
export { type LocalServer, type LocalServerOptions, startLocalServer } from "./server.js";
export type { ServerSettings } from "./settings.js";
export { shareLocalHive } from "./shared-server.js";
