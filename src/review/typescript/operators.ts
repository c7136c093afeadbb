// JavaScript cannot overload operators, so one applied to an expression acts on the object and never reaches the HQL.

import { ts } from "ts-morph";
import { surroundings } from "./compiler-faults.js";
import type { CodeFault } from "./merge.js";
import { placeAt } from "./program.js";

const { SyntaxKind } = ts;

const METHODS: Readonly<Record<string, string>> = {
  "&&": ".and()",
  "||": ".or()",
  "??": "fn.coalesce()",
  "!": ".not()",
  "===": ".eq() or .isNull()",
  "!==": ".ne() or .isNotNull()",
  "==": ".eq() or .isNull()",
  "!=": ".ne() or .isNotNull()",
  "<": ".lt()",
  "<=": ".lte()",
  ">": ".gt()",
  ">=": ".gte()",
  "+": ".add() or fn.concat()",
  "-": ".sub()",
  "*": ".mul()",
  "/": ".div()",
  "%": ".mod()",
  "?:": "when(condition, a).otherwise(b)",
  if: "when(condition, a).otherwise(b), or .where()",
  "${…}": "fn.concat()",
};

/** These are also how code asks whether an optional expression is there. */
const TESTS_PRESENCE = new Set(["&&", "||", "??", "!", "?:", "if", "===", "!==", "==", "!="]);

interface Use {
  readonly operator: string;
  readonly at: ts.Node;
  readonly operands: readonly ts.Expression[];
}

function useIn(node: ts.Node): Use | undefined {
  if (ts.isBinaryExpression(node)) {
    const { left, right, operatorToken: at } = node;
    const operator = ts.tokenToString(at.kind) ?? "";
    if (["&&", "||", "??"].includes(operator)) return { operator, at, operands: [left] };
    const asksIfMissing = [left, right].some((side) => ts.isIdentifier(side) && side.text === "undefined");
    return asksIfMissing ? undefined : { operator, at, operands: [left, right] };
  }
  if (ts.isPrefixUnaryExpression(node))
    return { operator: ts.tokenToString(node.operator) ?? "", at: node, operands: [node.operand] };
  if (ts.isConditionalExpression(node)) return { operator: "?:", at: node.questionToken, operands: [node.condition] };
  if (ts.isIfStatement(node)) return { operator: "if", at: node.expression, operands: [node.expression] };
  if (!ts.isTemplateExpression(node) || ts.isTaggedTemplateExpression(node.parent)) return undefined;
  return { operator: "${…}", at: node, operands: node.templateSpans.map(({ expression }) => expression) };
}

/** `(x as any)!` is still `x`. */
function bare(node: ts.Expression): ts.Expression {
  const wraps = ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isNonNullExpression(node);
  return wraps ? bare(node.expression) : node;
}

function holdsExpression(operand: ts.Expression, operator: string, program: ts.Program): boolean {
  const node = bare(operand);
  // An operator's own result is judged where that operator stands.
  if (ts.isLiteralExpression(node) || ts.isBinaryExpression(node)) return false;
  const type = program.getTypeChecker().getTypeAtLocation(node);
  const members = type.isUnion() ? type.types : [type];
  const isExpression = (member: ts.Type): boolean => member.getProperty("~level") !== undefined;
  if (!TESTS_PRESENCE.has(operator)) return members.some(isExpression);
  // The type does not always show that a lookup, or without strict checks a variable, may hold nothing.
  const { strictNullChecks, strict } = program.getCompilerOptions();
  if (node.kind === SyntaxKind.ElementAccessExpression) return false;
  return members.every(isExpression) && ((strictNullChecks ?? strict) === true || !ts.isIdentifier(node));
}

export function operatorFaults(program: ts.Program, file: ts.SourceFile): CodeFault[] {
  const faults: CodeFault[] = [];
  const visit = (node: ts.Node): void => {
    const use = useIn(node);
    const method = use && METHODS[use.operator];
    if (use && method && use.operands.some((operand) => holdsExpression(operand, use.operator, program))) {
      faults.push({
        rule: "js-operator",
        place: placeAt(file, use.at.getStart()),
        cause: `JavaScript's ${use.operator} acts on the expression's object while the job is built, and is not in the HQL.`,
        fix: `Use ${method}.`,
        ...surroundings(use.at),
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return faults;
}
