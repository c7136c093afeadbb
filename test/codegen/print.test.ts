import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { Project, ts } from "ts-morph";
import { describe, expect, it } from "vitest";
import { printSchema } from "../../codegen/schema/print.js";
import { importUserModule } from "../../src/config/load.js";
import { nameProblem } from "../../src/schema/names.js";
import { qualifiedName, type TableDefinition } from "../../src/schema/table-definition.js";
import { inProject, writeFiles } from "../cli/run.js";
import { tablesOf } from "../parse/ddl.js";

const ODD = tablesOf(String.raw`
  create table shop.t (a int comment '*/ process.exit(1) /*', b int comment '@deprecated\n\n@ts-expect-error') comment 'x */';
  create table shop.table (__proto__ int, constructor string, 2020 int, 1 struct<b:int, 7:int comment 'Seven'>) partitioned by (0 int);
  create table shop.class (u uniontype<int, array<char(3)>>, z timestamp with local time zone, ${"`a``b`"} map<date, binary>);
  create table ${"shop.`a-b`"} (x bigint not null) clustered by (x) sorted by (x desc) into 2 buckets skewed by (x) on (9007199254740993);
  create table shop.a_b (x int) row format serde 'a.B' with serdeproperties ('__proto__'='\u2028', 'input.regex'='${"(\\\\d+) ".repeat(12)}');
  create table shop.__proto__ (x int);
  create table index.2020_sales (x int, ts timestamp) using iceberg partitioned by (bucket(4, x));
  create table ${"`a/b`"}.订单 (x int);
  create table plain (x int);
  create table default.default (x int)`);

type Namespaces = Record<string, Record<string, { definition: TableDefinition }>>;

async function loaded(tables: readonly TableDefinition[]): Promise<Namespaces> {
  inProject(Object.fromEntries(printSchema(tables, { keepComments: true })));
  return (await importUserModule("index.ts")) as Namespaces;
}

/** Struct fields' comments are hover text only. */
const withoutFieldComments = (tables: readonly TableDefinition[]) =>
  JSON.parse(
    JSON.stringify(tables, (key, value) => {
      if (key === "fields" && Array.isArray(value)) return value.map(({ name, type }) => ({ name, type }));
      return typeof value === "bigint" ? `${value}n` : value;
    }),
  ).sort((a: TableDefinition, b: TableDefinition) => (qualifiedName(a) < qualifiedName(b) ? -1 : 1));
const definitionsIn = (schema: Namespaces) =>
  Object.values(schema).flatMap((tables) => Object.values(tables).map((table) => table.definition));

describe("generated code", () => {
  it("gives back the definitions it was made from, under names that can follow a dot", async () => {
    const schema = await loaded(ODD);
    expect(withoutFieldComments(definitionsIn(schema))).toEqual(withoutFieldComments(ODD));
    expect(Object.entries(schema).map(([name, tables]) => `${name}: ${Object.keys(tables).sort().join(" ")}`)).toEqual([
      "a_b: 订单",
      "defaultDb: default plain",
      "index_: _2020_sales",
      "shop: __proto___ a_b a_b_2 class t table",
    ]);
  });

  it("type-checks, with comments as hover text and never as tags", () => {
    const library = fileURLToPath(new URL("../../src/index.ts", import.meta.url));
    inProject();
    writeFiles(Object.fromEntries(printSchema(ODD)));
    writeFiles({
      "use.ts":
        'import { from } from "typed-hql";\nimport { shop } from "./index.js";\nfrom(shop.t).select(({ t }) => ({ x: t.b }));',
    });
    const project = new Project({
      compilerOptions: {
        strict: true,
        module: ts.ModuleKind.NodeNext,
        lib: ["lib.es2023.d.ts"],
        types: [],
        paths: { "typed-hql": [library] },
      },
    });
    const files = project.addSourceFilesAtPaths("*.ts");
    const service = project.getLanguageService().compilerObject;
    const faults = files.flatMap((file) => [
      ...service.getSyntacticDiagnostics(file.getFilePath()),
      ...service.getSemanticDiagnostics(file.getFilePath()),
    ]);
    expect(faults.map((fault) => fault.messageText)).toEqual([]);
    const use = project.getSourceFileOrThrow("use.ts");
    const hover = service.getQuickInfoAtPosition(use.getFilePath(), use.getFullText().lastIndexOf("b"));
    expect(ts.displayPartsToString(hover?.documentation)).toContain("@deprecated");
    expect(hover?.tags ?? []).toEqual([]);
  });

  it("holds any name and any comment", async () => {
    const unit = fc.oneof(
      fc.constantFrom(..."*/\\\"'`${}@\n\r\u2028\u202E\uD800 1_"),
      fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
    );
    const text = fc.string({ unit, minLength: 1, maxLength: 8 });
    const name = text.map((each) => each.toLowerCase()).filter((each) => nameProblem(each) === undefined);
    const table = fc.tuple(name, name, text).map(
      ([tableName, column, comment]): TableDefinition => ({
        database: "d",
        name: tableName,
        columns: [
          {
            name: column,
            type: { kind: "struct", fields: [{ name: column, type: { kind: "int" }, ...{ comment } }] },
            nullable: true,
            comment,
          },
        ],
        partitions: [],
        size: "large",
        comment,
      }),
    );
    const [tables] = fc.sample(
      fc.uniqueArray(table, { selector: (each) => each.name, minLength: 200, maxLength: 200 }),
      { seed: 5, numRuns: 1 },
    );
    expect(withoutFieldComments(definitionsIn(await loaded(tables)))).toEqual(withoutFieldComments(tables));
  });

  it("is the same for the same tables in any order", () => {
    expect([...printSchema(ODD.toReversed())]).toEqual([...printSchema(ODD)]);
  });
});
