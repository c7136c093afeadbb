// What the splitter and the lexer must agree on, as regular expression source.
// A string or comment that is never closed runs to the end of the text, so that no input is scanned twice.

const quoted = (quote: string): string => String.raw`${quote}[^${quote}\\]*(?:\\[^]?[^${quote}\\]*)*${quote}?`;

export const STRING = `${quoted("'")}|${quoted('"')}`;
/** `//` is not HQL, but hand-kept DDL has it, and after a space it can mean nothing else. */
export const LINE_COMMENT = String.raw`(?:--|(?<![^\s;,])//)[^\n]*`;
export const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|(?![^]))`;
/** Hive 2's SHOW CREATE TABLE does not double a backtick inside a name, hence the second kind of inner backtick. */
export const BACKTICKED = "`[^`\\n]*(?:(?:``|`(?=\\w+`\\s))[^`\\n]*)*`?";
/** Hive's `${name}`, and the `{{ name }}` of Airflow and other schedulers. */
export const VARIABLE = String.raw`\$\{[^\s$}]+\}|\{\{[^{}\n]+\}\}`;
