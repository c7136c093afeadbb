import { createDatabase, createTable, deleteFrom, job, mergeInto, t, table, update, upsert, values } from "typed-hql";
import { expect, test } from "vitest";
import { expectRows } from "./support.js";

const columns = { id: t.int.notNull(), name: t.string, price: t.decimal(6, 2) };
const row = (id: number, name: string | null, price: string | null = null) => ({ id, name, price });
const at = (shop: string, ...rows: object[]) => rows.map((each) => ({ ...each, shop }));
const ROWS = [row(1, "one", "1.00"), row(2, "two", "2.00"), row(3, null)];

/** UPDATE, DELETE, MERGE and upsert on a table of this kind. Each test starts from the one before. */
export function testChanges(hive, kind: object) {
  const stock = table("lab.stock", { columns, partitionBy: { shop: t.string }, key: ["id"], ...kind });
  const north = stock.partition({ shop: "north" }).as("s");
  const south = at("south", ...ROWS);

  test("update and deleteFrom touch only the rows and the partition that they name", async () => {
    await hive.run(
      job({ name: t.string }, ({ name }) => [
        createDatabase("lab", { ifNotExists: true }),
        createTable(stock),
        values({ ...columns, shop: t.string.notNull() }, [...at("north", ...ROWS), ...south] as never[]).insertInto(
          stock,
        ),
        update(north, { set: ({ s }) => ({ price: "9.50", name: s.id.cast(t.string) }), where: ({ s }) => s.id.eq(2) }),
        deleteFrom(north, ({ s }) => s.name.eq(name).or(s.name.eq("it's; --"))),
      ]),
      { name: "one" },
    );
    await expectRows(hive, stock, [...at("north", row(2, "2", "9.50"), row(3, null)), ...south]);
  });

  test("mergeInto deletes, updates and inserts", async () => {
    const changes = values(columns, [row(1, "back"), row(2, null), row(3, "a\nb; it's"), row(4, null)]);
    await hive.run(
      mergeInto(north, changes.as("c"), {
        on: ({ s, c }) => s.id.eq(c.id),
        deleteWhen: ({ c }) => c.name.isNull(),
        update: ({ c }) => ({ name: c.name, price: 3 }),
        insert: ({ c }) => ({ shop: "north", price: null, name: c.name, id: c.id }),
        insertWhen: ({ c }) => c.name.isNotNull(),
      }),
    );
    await expectRows(hive, stock, [...at("north", row(1, "back"), row(3, "a\nb; it's", "3.00")), ...south]);
  });

  test("upsert keeps values under NULLs if told to, and refuses a new key given twice", async () => {
    const partition = { shop: "north" };
    await hive.run(upsert(stock, values(columns, [row(3, "three"), row(5, null)]), { partition, nulls: "keep" }));
    await expect(hive.run(upsert(stock, values(columns, [row(6, "a"), row(6, "b")]), { partition }))).rejects.toThrow(
      "have the same id",
    );
    await expectRows(hive, stock, [...at("north", row(1, "back"), row(3, "three", "3.00"), row(5, null)), ...south]);
  });

  return stock;
}
