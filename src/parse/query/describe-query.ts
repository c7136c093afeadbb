import { STRING } from "../../schema/hive-type.js";
import type { DescribeQuery } from "../ddl/catalog.js";
import { parseQuery } from "./grammar/statements.js";
import { stored } from "./resolve/conversions.js";
import { Guesses } from "./resolve/guesses.js";
import { resolveQuery } from "./resolve/queries.js";
import { Reading, ResolveError } from "./resolve/reading.js";
import { Tables } from "./resolve/tables.js";

/** The columns of a view or of a CREATE TABLE AS. One whose type could only be guessed is refused. */
export const describeQuery: DescribeQuery = (lexed, database, find) => {
  const reading = new Reading(new Tables({ find: (home, name) => [find(home, name) ?? []].flat() }), new Guesses());
  reading.tables.database = database;
  const syntax = parseQuery(lexed);
  const { columns } = resolveQuery(syntax, new Map(), reading);
  const { guesses } = reading;
  const unknown = columns.find(({ type }) => guesses.isGuess(type) && !guesses.isVariable(type));
  if (unknown !== undefined) {
    throw new ResolveError(
      `The type of ${unknown.name} comes from a function that is not built in. Wrap it in a CAST.`,
      syntax,
    );
  }
  return columns.map(({ name, type }) => ({
    name,
    type: type.kind === "void" ? STRING : { ...stored(type) },
    nullable: true,
  }));
};
