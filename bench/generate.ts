// Times the built `typed-hql generate` against `tsc` on its output. Run `npm run build` first.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Cost, measure, ROOT, ratio, show } from "./process-cost.js";

const TYPES = ["STRING", "BIGINT", "INT", "DECIMAL(18, 2)", "TIMESTAMP", "DOUBLE", "STRING", "BOOLEAN", "VARCHAR(64)"];
const NESTED = ["ARRAY<STRING>", "MAP<STRING, BIGINT>", "STRUCT<id: BIGINT, name: STRING, tags: ARRAY<STRING>>"];

function tableDdl(n: number, databases: number): string {
  const columns = Array.from({ length: 50 }, (_, c) => {
    const type = c < 47 ? TYPES[(n + c) % TYPES.length] : NESTED[c - 47];
    return `  \`col_${c}_${n % 97}\` ${type} COMMENT 'What column ${c} of table ${n} holds'`;
  });
  const name = `db_${n % databases}.table_${n}`;
  return `DROP TABLE IF EXISTS ${name};\nCREATE TABLE ${name} (\n${columns.join(",\n")}\n)\nPARTITIONED BY (dt STRING)\nSTORED AS ORC;\n`;
}

function generated(folder: string, tables: number, layout: "a file each" | "one file and database"): Cost {
  const project = join(folder, `${tables} ${layout}`);
  mkdirSync(join(project, "ddl"), { recursive: true });
  const texts = Array.from({ length: tables }, (_, n) => tableDdl(n, layout === "a file each" ? 20 : 1));
  for (const [n, text] of (layout === "a file each" ? texts : [texts.join("\n")]).entries()) {
    writeFileSync(join(project, "ddl", `${n}.hql`), text);
  }
  const cost = measure(project, "dist/cli.js", "generate", "ddl", "--out", "schema");
  show(`generate, ${tables} tables, ${layout}`, cost);
  return cost;
}

const folder = mkdtempSync(join(tmpdir(), "typed-hql-bench-"));
try {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/typed-hql"), "junction");
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  generated(folder, 10, "a file each");
  const thousand = generated(folder, 1000, "a file each");
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--lib", "es2022"];
  const check = measure(folder, "node_modules/typescript/bin/tsc", ...flags, "1000 a file each/schema/index.ts");
  show("tsc on those 1000 tables", check);
  ratio("generate against tsc", thousand, check, 2);
  ratio("against 1000 tables", generated(folder, 10_000, "a file each"), thousand, 10);
  ratio("against 1000 tables", generated(folder, 10_000, "one file and database"), thousand, 10);
} finally {
  rmSync(folder, { recursive: true });
}
