import type { Statement as Plan } from "../../../plan/statement.js";
import type { Span } from "../../source.js";
import type { StatementSyntax } from "../syntax.js";
import { resolveInserts } from "./inserts.js";
import { textValue } from "./literals.js";
import { resolveQuery } from "./queries.js";
import { type Reading, unsupported } from "./reading.js";

export function resolveStatement(syntax: StatementSyntax, span: Span, reading: Reading): Plan[] {
  switch (syntax.kind) {
    case "query":
      return [{ kind: "fetch", query: resolveQuery(syntax.query, new Map(), reading) }];
    case "insert":
      return resolveInserts(syntax, reading);
    case "function":
      reading.functions.set(syntax.name, {
        className: syntax.className,
        jars: [...reading.jars, ...syntax.jars].map((jar) => textValue(reading, jar)),
      });
      return [];
    case "macro":
      reading.macros.set(syntax.name, syntax);
      return [];
    case "cache":
      if (syntax.query !== undefined) reading.defineView(syntax.name, resolveQuery(syntax.query, new Map(), reading));
      reading.note(`CACHE TABLE ${syntax.name.name} is left out: its query is read wherever it is used.`, span);
      return [];
    default:
      throw unsupported(syntax.kind.toUpperCase(), span);
  }
}
