import type { Expression } from "../../plan/expression.js";
import { showValue } from "../../schema/error.js";
import type { Survey } from "../survey.js";
import { type Doubt, nodesOf } from "./check.js";

const TAKES_PATTERN = /^(?:date_format|from_unixtime|(?:to_)?unix_timestamp|to_date|(?:try_)?to_timestamp|add_months)$/;

/** A slip, as the pattern shows it; what the letters mean; and the letters that were meant. */
const SLIPS: readonly (readonly [RegExp, string, string])[] = [
  [/(?<=[yY][^a-zA-Z]?)mm?(?![a-ce-zA-CE-Z])|(?<![hH][^a-zA-Z]?)mm?(?=[-/.]?[dD]|[-/.][yY])/, "the minute", "MM"],
  [/(?<=[hH][:.]?)MM?(?!M|[-/]?d)/, "the month", "mm"],
  [/(?<=^[^w]*)YY(?:YY)?(?=[^w]*$)/, "the year of the week, which differs around New Year", "yyyy"],
  [/(?<=M[^a-zA-Z]?)DD(?!D)|(?<!D)DD(?=[^a-zA-Z]?M)/, "the day of the year", "dd"],
  [/(?<=^[^a]*)hh?(?=[^a]*$)/, "the hour from 1 to 12", "HH"],
  [/(?<=m:?)SS(?!S)/, "a fraction of a second", "ss"],
];

/** Far above any real pattern. */
const LONGEST_PATTERN = 200;

/** A call in HQL that the catalogue refuses, as it does some patterns, is kept as raw text. */
function functionName(node: Expression): string {
  if (node.kind === "raw") return /^(\w+)\($/.exec(node.parts[0] ?? "")?.[1] ?? "";
  return node.kind === "call" ? node.callee.name : "";
}

export function* datePatterns({ selects }: Survey): Iterable<Doubt> {
  for (const query of selects) {
    for (const node of nodesOf(query)) {
      const last = TAKES_PATTERN.test(functionName(node)) ? node.args.slice(1).at(-1) : undefined;
      if (last?.kind !== "literal" || typeof last.value !== "string") continue;
      const letters = last.value.slice(0, LONGEST_PATTERN).replace(/'[^']*'/g, " ");
      const slips = SLIPS.flatMap(([slip, meaning, meant]) => {
        const written = slip.exec(letters)?.[0];
        return written === undefined ? [] : [{ wrong: `${written} is ${meaning}`, right: `${meant} for ${written}` }];
      });
      if (slips.length === 0) continue;
      yield {
        rule: "date-pattern",
        cause: `In ${showValue(last.value)}, ${slips.map(({ wrong }) => wrong).join("; ")}.`,
        fix: `Write ${slips.map(({ right }) => right).join(", and ")}.`,
        at: [last, node, query],
      };
    }
  }
}
