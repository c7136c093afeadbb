import type { Command, RawStatement } from "../../plan/commands.js";
import { piecesOf } from "../../plan/constants.js";
import { Binding } from "../binding.js";
import { printConstant, printTableName } from "../constant.js";
import type { Context } from "../context.js";
import { printOperand } from "../expression.js";
import { printDelete, printMerge, printUpdate } from "./change.js";
import { printCreateDatabase, printCreateTable, printCreateTableAs, printCreateView, printDrop } from "./create.js";
import { printExport } from "./export.js";
import {
  printAddPartition,
  printAnalyze,
  printDropPartition,
  printLoadData,
  printRepair,
  printTruncate,
} from "./maintain.js";

type Printer<C> = (command: C, context: Context) => string;

function printRaw({ parts, operands }: RawStatement, context: Context): string {
  const texts = operands.map((each) => {
    if ("partitions" in each) return printTableName(each, context);
    // DDL takes no call, so text that is joined from constants must come as one string.
    return piecesOf(each).length > 1 ? printConstant(each, context) : printOperand(each, Binding.atom, context);
  });
  return parts.reduce((text, part, i) => text + texts[i - 1] + part).trim();
}

const PRINTERS: { readonly [C in Command as C["kind"]]: Printer<C> } = {
  createDatabase: printCreateDatabase,
  createTable: printCreateTable,
  createTableAs: printCreateTableAs,
  createView: printCreateView,
  drop: printDrop,
  truncate: printTruncate,
  addPartition: printAddPartition,
  dropPartition: printDropPartition,
  repair: printRepair,
  analyze: printAnalyze,
  loadData: printLoadData,
  export: printExport,
  update: printUpdate,
  delete: printDelete,
  merge: printMerge,
  raw: printRaw,
};

/** A command's whole text, its WITH clause included. */
export function printCommand(command: Command, context: Context): string {
  return (PRINTERS[command.kind] as Printer<Command>)(command, context);
}
