import type { TableDefinition } from "../../src/schema/table-definition.js";
import { isDeclarable, toIdentifier } from "../typescript-text.js";

/** One database's module. */
export interface SchemaModule {
  /** Its file's name without the extension. */
  readonly file: string;
  /** The name under which `index.ts` exports it. */
  readonly namespace: string;
  /** Its tables, by the name each is exported under, in the order of those names. */
  readonly tables: ReadonlyMap<string, TableDefinition>;
}

const TAKEN_FILES = /^(?:index|con|prn|aux|nul|com\d|lpt\d)$/;

/** Gives each item a name of its own. Those whose Hive name needs no change choose first, so that they keep it. */
function distinctNames<Item>(
  items: readonly Item[],
  original: (item: Item) => string,
  spell: (name: string) => string,
): Map<string, Item> {
  const named = new Map<string, Item>();
  const sorted = items.toSorted((a, b) => (original(a) < original(b) ? -1 : 1));
  const unchanged = (item: Item): boolean => spell(original(item)) === original(item);
  for (const item of [...sorted.filter(unchanged), ...sorted.filter((each) => !unchanged(each))]) {
    const base = spell(original(item));
    let name = base;
    for (let n = 2; named.has(name); n++) name = `${base}_${n}`;
    named.set(name, item);
  }
  return new Map([...named].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function namespaceOf(database: string): string {
  // Hive's names are in lower case, so no database can be called this.
  if (database === "default") return "defaultDb";
  const name = toIdentifier(database);
  return isDeclarable(name) && !TAKEN_FILES.test(name) ? name : `${name}_`;
}

/** Where each table goes. Tables with no database share the module of `default`. */
export function schemaLayout(tables: readonly TableDefinition[]): SchemaModule[] {
  const byDatabase = new Map<string, TableDefinition[]>();
  for (const table of tables) {
    const database = table.database ?? "default";
    if (!byDatabase.get(database)?.push(table)) byDatabase.set(database, [table]);
  }
  return Array.from(
    distinctNames([...byDatabase], ([database]) => database, namespaceOf),
    ([namespace, [database, own]]) => ({
      file: database === "default" ? database : namespace,
      namespace,
      tables: distinctNames(own, (table) => table.name, toIdentifier),
    }),
  );
}
