export { readScript } from "./read-script.js";
export type { Note, ReadScript, ReadStatement, TextFinding, Unreadable } from "./script-model.js";
export { TableIndex } from "./table-index.js";
