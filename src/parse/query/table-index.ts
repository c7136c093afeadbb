import type { TableDefinition } from "../../schema/table-definition.js";

/** A schema's tables, for any number of scripts to look up. */
export class TableIndex {
  private readonly byName = new Map<string, TableDefinition[]>();
  private readonly placed = new Map<TableDefinition, Map<string, TableDefinition>>();
  private readonly originals = new Map<TableDefinition, TableDefinition>();

  constructor(readonly tables: readonly TableDefinition[]) {
    for (const table of tables) {
      const name = table.name.toLowerCase();
      if (!this.byName.get(name)?.push(table)) this.byName.set(name, [table]);
    }
  }

  /** The tables of this name, in any database. */
  named(name: string): readonly TableDefinition[] {
    return this.byName.get(name) ?? [];
  }

  /**
   * DDL that names no database creates its table in whichever is current, so such a table answers to any database.
   * A script that names none finds the only table of that name, wherever it is. There are several results only if
   * the DDL defines the table in several ways.
   */
  find(database: string | undefined, name: string): readonly TableDefinition[] {
    const named = this.named(name);
    const within = (home: string) => named.filter((table) => (table.database?.toLowerCase() ?? "default") === home);
    const exact = within(database ?? "default");
    if (exact.length > 0) return exact;
    if (database !== undefined) return within("default").map((table) => this.under(table, database));
    return named.every((table) => table.database === named[0]?.database) ? named : [];
  }

  /** A table as the schema has it, before {@link find} gave it a database. */
  original(table: TableDefinition): TableDefinition {
    return this.originals.get(table) ?? table;
  }

  /** One definition for each database, so that scripts share it. */
  private under(table: TableDefinition, database: string): TableDefinition {
    const copies = this.placed.get(table) ?? new Map<string, TableDefinition>();
    this.placed.set(table, copies);
    const copy = copies.get(database) ?? { ...table, database };
    copies.set(database, copy);
    this.originals.set(copy, table);
    return copy;
  }
}
