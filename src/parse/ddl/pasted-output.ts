const PROMPT = String.raw`(?:\d+: jdbc:hive2:[^>\n]*|(?:hive|spark-sql|beeline)(?: \([^)\n]*\))?)>`;
const CHATTER = String.raw`OK *$|createtab_stmt *$|(?:Time taken|INFO +|WARN +):.*|(?:\d+|No) rows? (?:selected|affected).*`;
const IS_PASTED = new RegExp(
  String.raw`^(?:\| *(?:createtab_stmt|create )|createtab_stmt|Time taken:|${PROMPT})`,
  "im",
);
const NOISE = new RegExp(String.raw`^(?:${CHATTER}|[. ]+(?:semicolon)?>|\| *createtab_stmt *\| *$)`, "i");
/** A border or a prompt also ends the statement before it. */
const BOUNDARY = new RegExp(String.raw`^(?:\+-[-+]*\s*$|${PROMPT})`);

/**
 * Blanks out what beeline and the Hive and Spark shells print around SHOW CREATE TABLE: borders, prompts and log lines.
 * Every other character keeps its offset.
 */
export function withoutShellOutput(text: string): string {
  if (!IS_PASTED.test(text)) return text;
  const lines = text.split("\n").map((line) =>
    line
      .replace(BOUNDARY, (boundary) => ";".padEnd(boundary.length))
      .replace(NOISE, (noise) => " ".repeat(noise.length))
      .replace(/^\|(?!\|)/, " ")
      .replace(/ \|( *)$/, "  $1"),
  );
  return lines.join("\n");
}
