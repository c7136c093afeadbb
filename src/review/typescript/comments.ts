import { ts } from "ts-morph";
import type { Source } from "../../parse/source.js";
import type { Suppression } from "../subject.js";
import { IGNORE, readSuppression } from "../suppression.js";
import { lineAt, nodeAt, placeAt } from "./program.js";

const CANDIDATE = new RegExp(String.raw`//[ \t]*${IGNORE}.*|/\*[\s*]*${IGNORE}[^]*?\*/`, "gi");

/** The last line of what starts after a comment: a statement, a property, or one call in a chain. */
function endOfNext(file: ts.SourceFile, offset: number): number {
  let node = nodeAt(file, offset);
  if (ts.isPropertyAccessExpression(node))
    return lineAt(file, (ts.isCallExpression(node.parent) ? node.parent : node).end);
  while (!ts.isSourceFile(node) && !ts.isSourceFile(node.parent) && node.parent.pos === node.pos) node = node.parent;
  return node.getStart() > offset ? lineAt(file, node.end) : lineAt(file, offset);
}

/** A comment covers its own line and, if it has that line to itself, what follows it. */
export function suppressionsIn(source: Source): Suppression[] {
  const file = ts.createSourceFile(source.file, source.text, ts.ScriptTarget.Latest, true);
  return Array.from(file.text.matchAll(CANDIDATE)).flatMap(({ 0: text, index }) => {
    const node = nodeAt(file, index);
    if ((ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) && node.getStart() < index) return [];
    const place = placeAt(file, index);
    const alone = file.text.slice(index - place.column + 1, index).trim() === "";
    return readSuppression(text, place, () => [place.line, alone ? endOfNext(file, index) : place.line]) ?? [];
  });
}
