import { NO_COST_OPTIMIZER } from "../dialect/needs.js";
import type { Expression } from "../plan/expression.js";
import { widen } from "../plan/operators.js";
import { type Query, type SetOperation, type Source, type Transform, type Values, values } from "../plan/query.js";
import { conform, hasTail, wrap } from "../plan/reshape.js";
import { HqlError, showValue } from "../schema/error.js";
import { type HiveType, isComplex, STRING } from "../schema/hive-type.js";
import { checkedColumns, fitsText, type TextFormat } from "./commands/guards.js";
import type { Context } from "./context.js";
import { printExpression } from "./expression.js";
import { printNull, printType } from "./literal.js";
import { asGroups } from "./lower-sets.js";
import { quote } from "./names.js";
import { hasHint, printSelect, reveal } from "./select.js";
import { keepInnerSort, printRelation } from "./source.js";

/** Set operators bind differently in Hive and Spark, and a hint in a first branch crashes Hive, so those are wrapped. */
function printBranch(branch: Query, { columns }: SetOperation, context: Context): string {
  const plain =
    branch.kind === "select" && !hasTail(branch) && !hasHint(branch) && !context.hindsight?.shared.has(branch);
  if (plain) {
    context.branches ??= [];
    context.branches.push(branch);
  }
  return printQuery(conform(plain ? branch : wrap(branch, "part"), columns), context);
}

function printSetOperation(query: SetOperation, context: Context): string {
  if (context.dialect.engine === "hive" && !query.operator.startsWith("UNION"))
    return printQuery(asGroups(query), context);
  const separator = `${context.line}${query.operator}${context.line}`;
  let text = "";
  for (const branch of query.branches) text += (text === "" ? "" : separator) + printBranch(branch, query, context);
  return text;
}

function hasLength({ type }: { readonly type: HiveType }): boolean {
  return type.kind === "char" || type.kind === "varchar";
}

/** Hive's VALUES corrupts line breaks and, before Hive 3, cannot be a source; `stack` has neither fault. */
function printValues({ columns, rows }: Values, context: Context): string {
  const { line, dialect } = context;
  if (rows.length === 0) {
    const nulls = columns.map(({ name, type }) => `${printNull(type, dialect)} AS ${quote(name)}`);
    return `SELECT ${nulls.join(", ")}${line}LIMIT 0`;
  }
  if (columns.some(hasLength)) {
    // Hive 4 drops the length from a NULL, and then finds that the rows differ in type.
    const texts = columns.map((each) => (hasLength(each) ? { ...each, type: STRING } : each));
    const cells = rows.map((row) => row.map((cell) => (hasLength(cell) ? widen(cell, STRING) : cell)));
    return printQuery(conform(values(texts, cells), columns), context);
  }
  if (dialect.name === "hive4" && columns.some(({ type }) => isComplex(type))) context.set(NO_COST_OPTIMIZER);
  // To Spark, a list that holds no NULL is of another type than one that may.
  const print = (cell: Expression): string =>
    dialect.engine === "spark" && isComplex(cell.type) && cell.kind !== "literal"
      ? `CAST(${printExpression(cell, context)} AS ${printType(cell.type, dialect)})`
      : printExpression(cell, context);
  const lines = rows.map((row) => `,${line}  ${row.map(print).join(", ")}`).join("");
  return `SELECT stack(${rows.length}${lines}${line}) AS (${columns.map(({ name }) => quote(name)).join(", ")})`;
}

const SCRIPT_LINES: TextFormat = { separators: "\n\r\t", nested: "", null: "\\N" };

function printTransform({ input, command, files, columns }: Transform, context: Context): string {
  const { line, dialect } = context;
  // Hive passes the command on without unescaping it, so there is no way to write these.
  if (/['"\\;`\p{Cc}]|\$\{|--\s/u.test(command)) {
    throw new HqlError(`The command ${showValue(command)} holds a quote, backslash or ;. Put it in a script file.`);
  }
  context.files = [...(context.files ?? []), ...files];
  context.skipsCostOptimizer = true;
  keepInnerSort(context);
  const rows = wrap(input, "script_input");
  const source = rows.from as Source;
  const { visible } = context;
  const { alias } = reveal(source.range, false, context);
  const check = fitsText(SCRIPT_LINES, "a script's input", context);
  const fields = checkedColumns(rows, () => check).map(({ expression }) => printExpression(expression, context));
  context.visible = visible;
  const outputs = columns.map(({ name, type }) => `${quote(name)} ${printType(type, dialect)}`).join(", ");
  const inputs = `${line}  ${fields.join(`,${line}  `)}${line}`;
  const from = printRelation(source, alias, context);
  return `SELECT TRANSFORM (${inputs})${line}USING '${command}'${line}AS (${outputs})${line}FROM ${from}`;
}

export function printQuery(query: Query, context: Context): string {
  switch (query.kind) {
    case "select":
      return printSelect(query, context);
    case "setOperation":
      return printSetOperation(query, context);
    case "values":
      return printValues(query, context);
    case "transform":
      return printTransform(query, context);
  }
}
