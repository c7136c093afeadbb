import { createTable, t, table } from "typed-hql";
import { generate } from "typed-hql/codegen";
import { expect, it, vi } from "vitest";
import { importUserModule } from "../../../src/config/load.js";
import { cli, inProject } from "../../cli/run.js";
import { outline, tablesOf } from "../../parse/ddl.js";
import { dialect, testHive } from "./hive.js";

const COMMENT = String.raw`it\047s \042中\042\073 a\\b`;
const WIDE = Array.from({ length: 30 }, (_, n) => `f${n}:int`).join(",");

/** What `generate --url` must do on Hive and on Spark alike. `ddl` adds the engine's own forms. */
export async function generatesFromServer(ddl: readonly string[]): Promise<void> {
  const hive = await testHive();
  const warehouse = async (name: string, statements: readonly string[]) => {
    const database = hive.database(name);
    for (const statement of [`CREATE DATABASE ${database}`, `USE ${database}`, ...statements])
      await hive.execute(statement);
    return database;
  };
  const read = async (database: string) => {
    inProject();
    const { tables, diagnostics } = await generate({ url: hive.url, include: [`${database}.*`], out: "schema" });
    expect(diagnostics).toEqual([]);
    return tables;
  };

  it("reads from the server what it reads from the DDL", async () => {
    const statements = [
      `CREATE TABLE nested (ID bigint COMMENT '${COMMENT}', v varchar(20), d decimal, m map<string,array<int>>,
        s struct<City:string,\`date\`:date>, w struct<${WIDE}>, \`select\` boolean) COMMENT '${COMMENT}'
        PARTITIONED BY (dt string COMMENT 'Day', hr int) CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS STORED AS ORC`,
      String.raw`CREATE TABLE delimited (a int, b string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' STORED AS TEXTFILE`,
      "ALTER TABLE delimited ADD COLUMNS (c timestamp)",
      "ALTER TABLE delimited RENAME TO renamed",
      ...ddl,
    ];
    const database = await warehouse("forms", statements);
    const byName = <Table extends { name: string }>(tables: readonly Table[]) =>
      tables.toSorted((a, b) => a.name.localeCompare(b.name));
    expect(byName(await read(database))).toEqual(
      byName(tablesOf(statements.join(";\n"), { defaultDatabase: database })),
    );
  });

  it("types views, and finds day formats and sizes", async () => {
    const database = await warehouse("live", [
      `CREATE TABLE events (id int, w struct<${WIDE}>) PARTITIONED BY (dt string, hour int, site string) STORED AS ORC`,
      "ALTER TABLE events ADD PARTITION (dt='2031/03/01', hour=2031030107, site='a') PARTITION (dt='9999/12/31', hour=2031030108, site='20310301')",
      "CREATE TABLE few (id int) STORED AS ORC",
      "INSERT INTO few SELECT 1",
      "CREATE TABLE daily (id int) PARTITIONED BY (dt string) STORED AS ORC",
      "INSERT INTO daily PARTITION (dt='2031-03-01') SELECT 1",
      ...["few", "daily PARTITION (dt='2031-03-01')"].map(
        (target) => `ANALYZE TABLE ${target} COMPUTE STATISTICS NOSCAN`,
      ),
      `CREATE VIEW recent (n COMMENT '${COMMENT}', w) COMMENT 'Recent' AS SELECT id, w FROM events`,
    ]);
    const [daily, events, few, recent] = await read(database);
    expect([daily.size, events.size, few.size]).toEqual(["small", "large", "small"]);
    expect(events.partitions.map(({ type }) => type)).toEqual([
      { kind: "string", calendar: "yyyy/MM/dd" },
      { kind: "int", calendar: "yyyyMMddHH" },
      { kind: "string" },
    ]);
    expect(outline(recent)).toBe(`${database}.recent(n int, w struct<${WIDE}>)`);
    expect(recent).toMatchObject({ view: true, comment: "Recent", columns: [{ comment: `it's "中"; a\\b` }, {}] });
  });

  it("gives back the schema that a table was created from, and sees the server drift", async () => {
    // Only Hive keeps NOT NULL on a table like this one.
    const id = dialect === "spark" ? t.bigint : t.bigint.notNull();
    const orders = table("trip.orders", {
      columns: {
        id,
        total: t.decimal(12, 2).comment('it\'s "net"; ${x} */'),
        items: t.array(t.struct({ sku: t.char(8), at: t.timestamp })),
      },
      partitionBy: { dt: t.day("yyyyMMdd") },
      buckets: { by: ["id"], count: 2, sortedBy: ["total"] },
      storage: { format: "orc", properties: { "orc.compress": "SNAPPY" } },
      comment: "Orders",
    });
    const database = await warehouse("trip", []);
    await hive.run(createTable(orders), {});
    await hive.execute(`ALTER TABLE ${database}.orders ADD PARTITION (dt='20310301')`);
    inProject({ "typed-hql.config.ts": "export default { keepComments: true };" });
    const [, url = hive.url, password = ""] = /^(.*);password=([^;]*)$/.exec(hive.url) ?? [];
    vi.stubEnv("TYPED_HQL_PASSWORD", password);
    const args = ["generate", "--url", url, "--include", `${database}.*`, "--out", "schema"];
    expect((await cli(...args)).status).toBe(0);
    const generated = (await importUserModule(`schema/${database}.ts`)) as { orders: typeof orders };
    expect(generated.orders.definition).toEqual({ ...orders.definition, database });

    await hive.execute(`ALTER TABLE ${database}.orders ADD COLUMNS (note string)`);
    expect(await cli(...args, "--check")).toMatchObject({
      status: 1,
      stdout: `~ ${database}.orders\n    + columns.note: t.string\n`,
    });
  });
}
