import type { Path } from "../../plan/commands.js";
import { evaluate, piecesOf } from "../../plan/constants.js";
import { HqlError, showValue } from "../../schema/error.js";
import { constantText } from "../constant.js";
import type { Context } from "../context.js";

// Hive takes most paths from between their quotes without unescaping them, so these cannot be written at all.
const UNWRITABLE = /['"`;\\\p{Cc}\p{Cs}\uFFFE\uFFFF]|\$(\{|$)|^\s|\s$/u;
const WILDCARD = /[*?[\]{}]/;
/** Stands for an unbound value while the whole path is checked. */
const SOME_NAME = "x";

function refuse(text: string, problem: string): never {
  throw new HqlError(`The path ${showValue(text)} ${problem}.`);
}

/** A value may name a file or directory under what comes before it, and nothing above or beside that. */
function checkValue(text: string, whole: string): void {
  if (/^[/.\s]*$/.test(text)) refuse(whole, `gets the value ${showValue(text)}, which names nothing. Give it a name`);
  if (WILDCARD.test(text)) refuse(whole, `gets the value ${showValue(text)}, whose wildcard would match other files`);
}

/** A path's text, with a variable for each unbound value. It needs no escapes, since what would is refused. */
export function pathText(given: Path, { environment }: Context): string {
  const path = given.flatMap(piecesOf);
  const values = path.map((part) => evaluate(part, environment.bindings));
  const texts = values.map((value) => (value === undefined ? SOME_NAME : String(value)));
  const whole = texts.join("");
  path.forEach((part, i) => {
    // A template's own text is at the even places.
    if (part.kind !== "literal" || given.indexOf(part) % 2 === 1) checkValue(texts[i] as string, whole);
  });
  const found = UNWRITABLE.exec(whole)?.[0] ?? texts.find((text) => text.endsWith("$"))?.at(-1);
  if (found !== undefined) refuse(whole, `holds ${showValue(found)} where Hive cannot take it. Rename the file`);
  const steps = whole.replace(/^[a-z][\w+.-]*:(\/\/[^/]*)?/i, "").split("/");
  if (steps.includes("..")) refuse(whole, "holds .., which leaves the directory before it. Write the path in full");
  if (steps.every((step) => step === "" || step === ".")) {
    refuse(whole, "is empty, or is a whole file system or home directory. Name a directory of its own");
  }
  return path.map((part, i) => (values[i] === undefined ? constantText(part, environment) : texts[i])).join("");
}

export function printPath(path: Path, context: Context): string {
  return `'${pathText(path, context)}'`;
}
