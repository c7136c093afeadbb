import type { Setting } from "../dialect/setting.js";
import type { CompiledStatement } from "./statement.js";

function missingFrom(
  settings: readonly Setting[],
  others: readonly Setting[] | undefined,
  alike: (a: Setting, b: Setting) => boolean,
): Setting[] {
  return settings.filter((each) => !others?.some((other) => alike(each, other)));
}

/** Statements as a file for beeline. A setting outlives its statement in a session, so each is reset after use. */
export function printScript(statements: readonly CompiledStatement[]): string {
  const blocks = statements.map(({ hql, settings }, i) => {
    const sets = missingFrom(settings, statements[i - 1]?.settings, (a, b) => a.key === b.key && a.value === b.value);
    const resets = missingFrom(settings, statements[i + 1]?.settings, (a, b) => a.key === b.key);
    const lines = [
      ...sets.map(({ key, value }) => `SET ${key}=${value}`),
      hql,
      ...resets.map(({ key }) => `RESET ${key}`),
    ];
    return `${lines.join(";\n")};\n`;
  });
  return blocks.join("\n");
}
