import { sameType } from "../../schema/hive-type.js";
import { ParseError } from "../diagnostic.js";
import type { Span } from "../source.js";
import { checked, type Draft, noSuchColumn, withAvroColumns } from "./draft.js";
import type { Alteration, Clauses, ColumnSpec, PartitionField, Placement, Properties } from "./syntax.js";

function named(columns: readonly ColumnSpec[], name: string): ColumnSpec | undefined {
  return columns.find((column) => column.name.text === name);
}

function placed(
  columns: readonly ColumnSpec[],
  added: readonly ColumnSpec[],
  placement: Placement | undefined,
): ColumnSpec[] {
  if (placement === undefined) return [...columns, ...added];
  if (placement === "first") return [...added, ...columns];
  const at = columns.findIndex((column) => column.name.text === placement.after.text) + 1;
  if (at === 0) throw noSuchColumn(placement.after);
  return [...columns.slice(0, at), ...added, ...columns.slice(at)];
}

/** The draft with new columns, less the constraints and clauses about columns that are gone. */
function withColumns(draft: Draft, columns: readonly ColumnSpec[]): Draft {
  const names = new Set([...columns, ...(draft.clauses.partitionColumns ?? [])].map((column) => column.name.text));
  const constraints = draft.constraints.filter((constraint) => constraint.columns.every(({ text }) => names.has(text)));
  const { skew } = draft.clauses;
  return {
    ...draft,
    columns,
    constraints,
    clauses: { ...draft.clauses, skew: skew && names.has(skew.column) ? skew : undefined },
  };
}

function renamed(draft: Draft, from: string, to: string): Draft {
  const swap = (name: string): string => (name === from ? to : name);
  const { buckets, skew, partitionFields } = draft.clauses;
  const sortedBy = buckets?.sortedBy?.map((key) => (typeof key === "string" ? swap(key) : { desc: swap(key.desc) }));
  return {
    ...draft,
    constraints: draft.constraints.map((constraint) => ({
      ...constraint,
      columns: constraint.columns.map((name) => ({ ...name, text: swap(name.text) })),
    })),
    clauses: {
      ...draft.clauses,
      buckets: buckets && { ...buckets, by: buckets.by.map(swap), ...(sortedBy && { sortedBy }) },
      skew: skew && { ...skew, column: swap(skew.column) },
      partitionFields: partitionFields?.map((field) => ({
        ...field,
        column: { ...field.column, text: swap(field.column.text) },
      })),
    },
  };
}

function changed(draft: Draft, change: Extract<Alteration, { kind: "change" }>): Draft {
  const { column, to, placement } = change;
  const keys = draft.clauses.partitionColumns ?? [];
  const all = [...draft.columns, ...keys];
  // Folders often keep a migration beside a CREATE that already shows its effect.
  const old = named(all, column.text) ?? (to.name && named(all, to.name.text));
  if (old === undefined) throw noSuchColumn(column);
  const name = to.name ?? old.name;
  if (name.text !== old.name.text && named(all, name.text))
    throw new ParseError(`The table already has a column ${name.text}.`, name);
  const next = { name, type: to.type ?? old.type, comment: to.comment ?? old.comment };
  const replaced = (columns: readonly ColumnSpec[]): ColumnSpec[] =>
    columns.map((each) => (each === old ? next : each));
  const moved = placement !== undefined && !keys.includes(old);
  const base = renamed(draft, old.name.text, name.text);
  const lifted = change.nullable ? name.text : undefined;
  return {
    ...base,
    columns: moved
      ? placed(
          draft.columns.filter((each) => each !== old),
          [next],
          placement,
        )
      : replaced(draft.columns),
    clauses: { ...base.clauses, partitionColumns: replaced(keys) },
    constraints: [
      ...base.constraints.filter(({ kind, columns }) => kind !== "not null" || columns[0]?.text !== lifted),
      ...(change.constraints ?? []),
    ],
  };
}

/** Later clauses replace earlier ones, except that properties add up. */
export function mergedClauses(earlier: Clauses, later: Clauses): Clauses {
  const both = (a: Properties | undefined, b: Properties | undefined): Properties =>
    new Map([...(a ?? []), ...(b ?? [])]);
  return {
    ...earlier,
    ...(later.format !== undefined && { serde: undefined }),
    ...later,
    properties: both(earlier.properties, later.properties),
    serdeProperties: both(earlier.serdeProperties, later.serdeProperties),
  };
}

function apply(draft: Draft, alteration: Exclude<Alteration, { kind: "rename" }>, span: Span): Draft {
  switch (alteration.kind) {
    case "add": {
      const present = new Map(draft.columns.map((column) => [column.name.text, column.type]));
      const added = alteration.columns.filter(
        ({ name, type }) => !sameType(present.get(name.text) ?? { kind: "void" }, type),
      );
      const hasKey = alteration.constraints.some(({ kind }) => kind === "primary key");
      const constraints = draft.constraints.filter(({ kind }) => !hasKey || kind !== "primary key");
      const columns = placed(draft.columns, added, alteration.placement);
      return { ...draft, columns, constraints: [...constraints, ...alteration.constraints] };
    }
    case "replace": {
      const next = withColumns(draft, alteration.columns);
      return { ...next, constraints: [...next.constraints, ...alteration.constraints] };
    }
    case "drop columns":
      return withColumns(
        draft,
        draft.columns.filter(({ name }) => !alteration.names.some(({ text }) => text === name.text)),
      );
    case "change":
      return changed(draft, alteration);
    case "drop constraint":
      return { ...draft, constraints: draft.constraints.filter(({ name }) => name !== alteration.name) };
    case "partition field": {
      const { add, drop } = alteration;
      const stays = (field: PartitionField): boolean =>
        [add, drop].every((other) => other?.transform !== field.transform || other.column.text !== field.column.text);
      const partitionFields = [...(draft.clauses.partitionFields ?? []).filter(stays), ...(add ? [add] : [])];
      return { ...draft, clauses: { ...draft.clauses, partitionFields } };
    }
    case "set": {
      // A new partition spec turns an Iceberg table's earlier partition columns into data columns.
      const demoted = alteration.clauses.partitionFields ? (draft.clauses.partitionColumns ?? []) : [];
      const clauses = mergedClauses(draft.clauses, alteration.clauses);
      clauses.comment = alteration.clauses.properties?.get("comment") ?? clauses.comment;
      return withAvroColumns({ ...draft, columns: [...draft.columns, ...demoted], clauses }, alteration.clauses, span);
    }
    case "unset": {
      const without = (all: Properties | undefined): Properties =>
        new Map([...(all ?? [])].filter(([key]) => !alteration.keys.includes(key)));
      const { properties, serdeProperties } = draft.clauses;
      return {
        ...draft,
        clauses: { ...draft.clauses, properties: without(properties), serdeProperties: without(serdeProperties) },
      };
    }
  }
}

/** The table after one ALTER. Throws {@link ParseError} at `statement` or inside it. */
export function altered(draft: Draft, alteration: Exclude<Alteration, { kind: "rename" }>, statement: Span): Draft {
  const next = apply(draft, alteration, statement);
  try {
    return checked(next, statement);
  } catch (error) {
    // The name at fault may have been written in another file.
    throw error instanceof ParseError ? new ParseError(error.message, statement) : error;
  }
}
