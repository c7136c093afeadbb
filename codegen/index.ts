export { loadConfig } from "../src/config/load.js";
export { type Diagnostic, formatDiagnostic } from "../src/parse/diagnostic.js";
export { type GenerateOptions, type GenerateResult, generate } from "./generate.js";
export { type ImportOptions, type ImportResult, importHql } from "./import/import-hql.js";
export type { GenerateProgress } from "./read-schema.js";
