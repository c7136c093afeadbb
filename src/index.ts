export { type ColumnType, t } from "./schema/column-type.js";
export { HqlError } from "./schema/error.js";
