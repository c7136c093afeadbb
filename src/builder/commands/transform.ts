import { type Query, type Transform, transform } from "../../plan/query.js";
import { hiveTypeOf } from "../../schema/column-type.js";
import { HqlError, showValue } from "../../schema/error.js";
import { isComplex, typeText } from "../../schema/hive-type.js";
import { orderedNames } from "../../schema/names.js";
import type { ColumnDefinition } from "../../schema/table-definition.js";
import { checkOutputNames } from "../rows.js";
import type { ColumnTypes } from "../source.js";
import { checkOptions } from "./options.js";
import { type Path, pathOf } from "./path.js";

/** A streaming script. It reads and prints tab-separated lines, with `\N` for NULL. */
export interface StreamingScript<C> {
  /** What each task runs, such as `python3 runs.py`. */
  readonly command: string;
  /** Shipped to each task's working directory with ADD FILE. */
  readonly files?: readonly Path[];
  /** The fields that it prints, in order. */
  readonly columns: C;
}

export function declaredColumns(types: ColumnTypes, place: string): ColumnDefinition[] {
  const columns = orderedNames(types ?? {}, undefined, `The columns of ${place}`).map((name) => ({
    name,
    type: hiveTypeOf(types[name], `The column ${name} of ${place}`),
    nullable: types[name]?.nullable !== false,
  }));
  if (columns.length === 0) throw new HqlError(`${place} needs at least one column.`);
  checkOutputNames(columns);
  return columns;
}

export function transformOf(input: Query, script: StreamingScript<ColumnTypes>): Transform {
  checkOptions(script, ["command", "files", "columns"], "transform");
  const { command, files = [] } = script;
  if (typeof command !== "string" || command.trim() === "") {
    throw new HqlError(`transform needs a command such as "python3 runs.py", but got ${showValue(command)}.`);
  }
  const columns = declaredColumns(script.columns, "transform");
  const unfit = [...input.columns, ...columns].find(({ type }) => isComplex(type) || type.kind === "binary");
  if (unfit !== undefined) {
    throw new HqlError(
      `Each engine writes ${unfit.name}, of type ${typeText(unfit.type)}, differently to a script. Pass it as text.`,
    );
  }
  if (input.columns.length > 1 && input.columns.some(({ name }) => /^\d+$/.test(name))) {
    throw new HqlError("A script reads fields by position, and JavaScript moves whole-number names. Rename them.");
  }
  return transform({ input, command, files: files.map(pathOf), columns });
}
