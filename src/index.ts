export { type Config, defineConfig, type TableConfig } from "./config/config.js";
export { type ColumnType, t } from "./schema/column-type.js";
export { HqlError } from "./schema/error.js";
