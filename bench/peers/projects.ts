// The same schema and queries as TypeScript text for each library, for the compiler benchmarks.

import { fileURLToPath } from "node:url";
import ts from "typescript";
import { OURS } from "../report.js";

export interface Project {
  /** A module with every table. */
  schema(tables: number, columns: number): string;
  readonly imports: string;
  /** A three-table join with a filter, a group, two aggregates, a having and an order. */
  query(i: number, a: string, b: string, c: string): string;
}

type Kind = "key" | "text" | "money";

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** Column names differ by table, so that no library gains from tables being alike. */
function columnsOf(table: string, count: number, write: (name: string, kind: Kind) => string): string {
  const rest = range(count - 5).map((i) => write(`${table}_c${i}`, (["key", "text", "money"] as const)[i % 3] as Kind));
  return [
    write("id", "key"),
    write("ref", "key"),
    write("name", "text"),
    write("status", "text"),
    write("amount", "money"),
    ...rest,
  ].join(", ");
}

function eachTable(count: number, write: (name: string, i: number) => string): string {
  return range(count)
    .map((i) => write(`t${i}`, i))
    .join("\n");
}

const plain = (name: string, kind: Kind): string => `${name}: ${kind === "text" ? "string" : "number"} | null`;
const rowTypes = (tables: number, columns: number): string =>
  eachTable(tables, (name) => `${name}: { ${columnsOf(name, columns, plain)}, dt: string };`);

export const PROJECTS: Readonly<Record<string, Project>> = {
  [OURS]: {
    schema: (tables, columns) =>
      `import { t, table } from "typed-hql";\n${eachTable(tables, (name, i) => {
        const types = { key: "t.bigint", text: "t.string", money: "t.decimal(12, 2)" };
        const extra = [`partitionBy: { dt: t.day("yyyy-MM-dd") }`, "", `size: "small"`][i % 3];
        return `export const ${name} = table("db.${name}", { columns: { ${columnsOf(name, columns, (c, kind) => `${c}: ${types[kind]}`)} }, ${extra} });`;
      })}`,
    imports: `import { fn, from } from "typed-hql";\nimport * as db from "./schema.js";`,
    query: (i, a, b, c) => `export const q${i} = from(db.${a}.partition({ dt: "2031-03-01" }).as("a"))
  .join(db.${b}.as("b"), ({ a, b }) => a.ref.eq(b.id))
  .mapJoin(db.${c}.as("c"), ({ b, c }) => b.ref.eq(c.id))
  .where(({ a }) => a.status.eq("paid${i}"))
  .groupBy(({ c }) => ({ label${i}: c.name }))
  .aggregate(({ a }) => ({ total: fn.sum(a.amount), n: fn.count() }))
  .having((r) => r.n.gt(${i}))
  .orderBy((r) => [r.total.desc()])
  .limit(10);`,
  },
  knex: {
    schema: (tables, columns) =>
      `import knex from "knex";\ndeclare module "knex/types/tables.js" { interface Tables {\n${rowTypes(tables, columns)} } }\nexport const db = knex({ client: "pg" });`,
    imports: `import { db } from "./schema.js";`,
    query: (i, a, b, c) => `export const q${i} = db("${a}")
  .join("${b}", "${a}.ref", "${b}.id")
  .join("${c}", "${b}.ref", "${c}.id")
  .where("dt", "2031-03-01")
  .where("status", "paid${i}")
  .select({ label${i}: "${c}.name" })
  .sum({ total: "${a}.amount" })
  .count({ n: "*" })
  .groupBy("${c}.name")
  .having("n", ">", ${i})
  .orderBy("total", "desc")
  .limit(10);`,
  },
  kysely: {
    schema: (tables, columns) =>
      `import type { Kysely } from "kysely";\ninterface Database {\n${rowTypes(tables, columns)} }\nexport declare const db: Kysely<Database>;`,
    imports: `import { db } from "./schema.js";`,
    query: (i, a, b, c) => `export const q${i} = db.selectFrom("${a} as a")
  .innerJoin("${b} as b", "a.ref", "b.id")
  .innerJoin("${c} as c", "b.ref", "c.id")
  .where("a.dt", "=", "2031-03-01")
  .where("a.status", "=", "paid${i}")
  .select(({ fn }) => ["c.name as label${i}", fn.sum("a.amount").as("total"), fn.countAll().as("n")])
  .groupBy("c.name")
  .having(({ fn }) => fn.countAll(), ">", ${i})
  .orderBy("total", "desc")
  .limit(10);`,
  },
  drizzle: {
    schema: (tables, columns) =>
      `import { integer, numeric, pgTable, QueryBuilder, text } from "drizzle-orm/pg-core";\nexport const qb = new QueryBuilder();\n${eachTable(
        tables,
        (name) => {
          const types = { key: "integer()", text: "text()", money: "numeric()" };
          return `export const ${name} = pgTable("${name}", { ${columnsOf(name, columns, (c, kind) => `${c}: ${types[kind]}`)}, dt: text() });`;
        },
      )}`,
    imports: `import { and, count, desc, eq, gt, sum } from "drizzle-orm";\nimport * as db from "./schema.js";`,
    query: (i, a, b, c) => `export const q${i} = db.qb
  .select({ label${i}: db.${c}.name, total: sum(db.${a}.amount), n: count() })
  .from(db.${a})
  .innerJoin(db.${b}, eq(db.${a}.ref, db.${b}.id))
  .innerJoin(db.${c}, eq(db.${b}.ref, db.${c}.id))
  .where(and(eq(db.${a}.dt, "2031-03-01"), eq(db.${a}.status, "paid${i}")))
  .groupBy(db.${c}.name)
  .having((r) => gt(r.n, ${i}))
  .orderBy((r) => desc(r.total))
  .limit(10);`,
  },
};

/** Queries over a partitioned table, a large one and a small one, spread over the schema. */
export function queriesFor(project: Project, count: number, tables: number): string {
  const groups = Math.floor(tables / 3);
  const pick = (i: number, role: number): string =>
    `t${((i * (role * 2 + 1) + Math.floor(i / groups) * role) % groups) * 3 + role}`;
  return [project.imports, ...range(count).map((i) => project.query(i, pick(i, 0), pick(i, 1), pick(i, 2)))].join("\n");
}

/** The files exist only in memory, but sit in the package so that imports resolve as they would for a user. */
const FOLDER = fileURLToPath(new URL("../../bench/", import.meta.url));
export const SCHEMA_FILE = `${FOLDER}schema.ts`;
export const QUERY_FILE = `${FOLDER}queries.ts`;

export const OPTIONS: ts.CompilerOptions = {
  strict: true,
  skipLibCheck: true,
  noEmit: true,
  types: [],
  lib: ["lib.es2023.d.ts"],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
};

/** A language service over files in memory. Changing `files` is an edit. */
export function serviceOver(files: Map<string, string>): ts.LanguageService {
  const read = (name: string): string | undefined => files.get(name) ?? ts.sys.readFile(name);
  return ts.createLanguageService({
    getCompilationSettings: () => OPTIONS,
    getScriptFileNames: () => [...files.keys()],
    getScriptVersion: (name) => files.get(name) ?? "",
    getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(read(name) ?? ""),
    getCurrentDirectory: () => FOLDER,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    fileExists: (name) => files.has(name) || ts.sys.fileExists(name),
    readFile: read,
    realpath: (name) => (files.has(name) ? name : (ts.sys.realpath?.(name) ?? name)),
  });
}
