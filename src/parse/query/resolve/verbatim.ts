import type { IToken } from "chevrotain";
import type { Expression } from "../../../plan/expression.js";
import type { Statement } from "../../../plan/statement.js";
import type { TableDefinition } from "../../../schema/table-definition.js";
import type { Lexed } from "../../lexer.js";
import { K, spanOf, stringOf, T } from "../../tokens.js";
import { parseTableName } from "../grammar/statements.js";
import { imported } from "./conversions.js";
import { targetTable } from "./inserts.js";
import { textValue, variableValue } from "./literals.js";
import { type Reading, unsupported } from "./reading.js";

const BEFORE_VALUE = new Set([T.Eq, T.NotEq, T.Lt, T.LtEq, T.Gt, T.GtEq, T.LParen, T.Comma]);
const TIGHT = new Set([T.Comma, T.RParen, T.Dot]);

function operandOf(token: IToken, before: IToken | undefined, reading: Reading): Expression | undefined {
  if (token.tokenType === T.String) return textValue(reading, stringOf(token));
  if (token.tokenType === K.SELECT) throw unsupported("A subquery in this statement", spanOf(token));
  if (token.tokenType === T.Stray) throw unsupported(`The character ${JSON.stringify(token.image)}`, spanOf(token));
  if (token.tokenType !== T.Variable) return undefined;
  if (before !== undefined && BEFORE_VALUE.has(before.tokenType))
    return variableValue(reading, token.image, spanOf(token));
  throw unsupported("A variable in a name here", spanOf(token));
}

/** A statement on one table, kept as it was written. The table's name starts at the token `at`. */
export function verbatim(lexed: Lexed, at: number, why: string, reading: Reading): Statement {
  const { tokens } = lexed;
  let end = at + 1;
  while (tokens[end]?.tokenType === T.Dot) end += 2;
  const table = targetTable(parseTableName({ ...lexed, tokens: tokens.slice(at, end) }), reading);
  const operands: (Expression | TableDefinition)[] = [table];
  const parts = [
    `${tokens
      .slice(0, at)
      .map(({ image }) => image)
      .join(" ")} `,
    "",
  ];
  tokens.slice(end).forEach((token, i) => {
    const before = tokens[end + i - 1];
    const operand = operandOf(token, before, reading);
    const gap = TIGHT.has(token.tokenType) || before?.tokenType === T.LParen || before?.tokenType === T.Dot ? "" : " ";
    parts.push(`${parts.pop()}${gap}${operand === undefined ? token.image : ""}`);
    if (operand === undefined) return;
    operands.push(operand);
    parts.push("");
  });
  return { kind: "raw", parts, operands, waiver: imported("raw", why) };
}
