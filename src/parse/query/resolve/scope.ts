import { column, type Expression, type Range } from "../../../plan/expression.js";
import type { Query } from "../../../plan/query.js";
import { isIndexLike, nameProblem } from "../../../schema/names.js";
import type { ColumnDefinition } from "../../../schema/table-definition.js";
import type { Span } from "../../source.js";
import type { WindowSyntax } from "../syntax.js";
import { type Reading, ResolveError, suggestion } from "./reading.js";

/** A name as the plan holds it: in lower case, and free of what a name in TypeScript's builder cannot hold. */
export function plainName(written: string): string {
  const name = written.toLowerCase();
  if (/^[a-z_]\w*$/.test(name)) return name;
  if (isIndexLike(name)) return `c${name}`;
  return nameProblem(name) === undefined ? name : name.replace(/[^\p{L}\p{N}]+/gu, "_") || "_";
}

const INDEXES = new WeakMap<object, ReadonlyMap<string, ColumnDefinition>>();

/** A source or lateral view, as names see it. */
export class Relation {
  /** An outer join can fill it with NULLs. */
  optional = false;
  private readonly byName: ReadonlyMap<string, ColumnDefinition>;

  /** `owner` is the table or query that the columns belong to. */
  constructor(
    readonly name: string,
    readonly range: Range,
    readonly columns: readonly ColumnDefinition[],
    readonly owner: object,
    /** The table's name as the script spells it, which differs if it holds a variable. */
    readonly written: string = name,
  ) {
    this.byName = INDEXES.get(owner) ?? new Map(columns.map((each) => [plainName(each.name), each]));
    INDEXES.set(owner, this.byName);
  }

  read(of: ColumnDefinition): Expression {
    return column(this.range, of, of.nullable || this.optional);
  }

  find(name: string): Expression | undefined {
    const found = this.byName.get(name);
    return found && this.read(found);
  }
}

/** The CTEs in reach. A faulty one fails only where it is used, as in Hive. */
export type CommonTables = ReadonlyMap<string, () => Query>;

/** What names mean in one SELECT. */
export class Scope {
  relations: Relation[] = [];
  /** The right sides of semi and anti joins, which only their own ON can read. */
  readonly hiddenRelations: Relation[] = [];
  /** The columns that USING made one. */
  readonly merged = new Map<string, Expression>();
  /** The select list so far, by name. */
  readonly aliases = new Map<string, Expression>();
  readonly windows = new Map<string, WindowSyntax>();
  /** In ORDER BY an alias hides a column; elsewhere the column wins. */
  aliasesFirst = false;
  groupKeys: readonly Expression[] = [];
  hasGroupingSets = false;
  inAggregate = false;
  /** Functions of unknown kind that were called before the grouping, and so are no aggregates. */
  readonly rowCalls = new Set<string>();

  constructor(
    readonly reading: Reading,
    readonly tables: CommonTables = new Map(),
    readonly outer: Scope | undefined = undefined,
  ) {}

  /** Each relation of this name, the nearest first. */
  named(name: string): Relation[] {
    const own = this.relations.filter((relation) => relation.name === name || relation.written === name);
    return this.outer === undefined ? own : own.concat(this.outer.named(name));
  }

  find(name: string, span: Span): Expression | undefined {
    let found = (this.aliasesFirst ? this.aliases.get(name) : undefined) ?? this.merged.get(name);
    if (found !== undefined) return found;
    let owner: Relation | undefined;
    for (const relation of this.relations) {
      const match = relation.find(name);
      if (match === undefined) continue;
      if (owner !== undefined) {
        // After GROUP BY only the keys are left to choose from.
        const keys = this.inAggregate ? [] : this.groupKeys.filter((key) => key.kind === "column" && key.name === name);
        const chosen = this.aliases.get(name) ?? (keys.length === 1 ? { ...(keys[0] as Expression) } : undefined);
        if (chosen !== undefined) return chosen;
        const message = `Both ${owner.name} and ${relation.name} have a column ${name}. Write ${owner.name}.${name} or ${relation.name}.${name}.`;
        throw new ResolveError(message, span, "ambiguous-column");
      }
      [found, owner] = [match, relation];
    }
    return found ?? this.outer?.find(name, span) ?? this.aliases.get(name);
  }

  unknown(name: string, span: Span, among: readonly Relation[] = this.relations): ResolveError {
    const names = among.flatMap((relation) => relation.columns.map((each) => each.name));
    const place =
      among.length === 0
        ? ""
        : ` in ${among
            .slice(0, 6)
            .map((relation) => relation.name)
            .join(", ")}`;
    return new ResolveError(`There is no column ${name}${place}.${suggestion(name, names)}`, span, "unknown-column");
  }
}
