import { printStructure, StructureKind, VariableDeclarationKind } from "ts-morph";
import type { CommentedField } from "../../src/parse/base-parser.js";
import { isHourFormat } from "../../src/schema/calendar.js";
import type { HiveType } from "../../src/schema/hive-type.js";
import { isIndexLike } from "../../src/schema/names.js";
import {
  type ColumnDefinition,
  everyColumn,
  qualifiedName,
  type TableDefinition,
} from "../../src/schema/table-definition.js";
import { docLines, isDeclarable, keyText, stringText, valueText } from "../typescript-text.js";
import { headerFor } from "./folder.js";
import { type SchemaModule, schemaLayout } from "./layout.js";

const STYLE = { indentNumberOfSpaces: 2 };
/** A struct or an option that is wider than this gets a line for each member. */
const INLINE_WIDTH = 80;
const IMPORTED = ["t", "table"];

export interface PrintOptions {
  readonly keepComments?: boolean | undefined;
  /** Called after each table. */
  readonly onTable?: () => void;
}

function block(members: readonly string[]): string {
  return `{\n  ${members.join("\n").replaceAll("\n", "\n  ")}\n}`;
}

function member(name: string, value: string, comment?: string): string {
  return [...docLines(comment), `${keyText(name)}: ${value},`].join("\n");
}

/** The names in order, if an object literal would lose that order. */
function orderOf(members: readonly { readonly name: string }[]): string | undefined {
  return members.some(({ name }) => isIndexLike(name)) ? valueText(members.map(({ name }) => name)) : undefined;
}

function structText(fields: readonly CommentedField[]): string {
  const types = fields.map((field) => typeExpression(field.type));
  const inline = `{ ${fields.map(({ name }, index) => `${keyText(name)}: ${types[index]}`).join(", ")} }`;
  const fits = inline.length <= INLINE_WIDTH && !inline.includes("\n") && fields.every((field) => !field.comment);
  const members = fits
    ? inline
    : block(fields.map(({ name, comment }, index) => member(name, types[index] as string, comment)));
  const order = orderOf(fields);
  return `t.struct(${members}${order === undefined ? "" : `, ${order}`})`;
}

/** The `t.…` expression for a type. */
export function typeExpression(type: HiveType): string {
  switch (type.kind) {
    case "decimal":
      return `t.decimal(${type.precision}, ${type.scale})`;
    case "char":
    case "varchar":
      return `t.${type.kind}(${type.length})`;
    case "array":
      return `t.array(${typeExpression(type.element)})`;
    case "map":
      return `t.map(${typeExpression(type.key)}, ${typeExpression(type.value)})`;
    case "struct":
      return structText(type.fields);
    case "uniontype":
      return `t.uniontype(${type.members.map(typeExpression).join(", ")})`;
    default:
      if (type.calendar === undefined) return `t.${type.kind}`;
      return `t.${isHourFormat(type.calendar) ? "hour" : "day"}("${type.calendar}"${type.kind === "string" ? "" : `, t.${type.kind}`})`;
  }
}

function optionText(value: unknown): string {
  const inline = valueText(value);
  if (inline.length <= INLINE_WIDTH || typeof value !== "object" || value === null || Array.isArray(value))
    return inline;
  return block(Object.entries(value).map(([name, each]) => member(name, optionText(each))));
}

export function tableExpression(table: TableDefinition, keepComments: boolean): string {
  const columns = (list: readonly ColumnDefinition[], areKeys: boolean): string =>
    block(
      list.map(({ name, type, nullable, comment }) => {
        const kept = keepComments && comment ? `.comment(${stringText(comment)})` : "";
        return member(name, `${typeExpression(type)}${nullable || areKeys ? "" : ".notNull()"}${kept}`, comment);
      }),
    );
  const { key, requirePartition, buckets, hotKeys, junkKeys, storage, view } = table;
  const size = table.size === "small" ? table.size : undefined;
  const comment = keepComments ? table.comment : undefined;
  const order = orderOf(everyColumn(table));
  const options = Object.entries({ key, size, requirePartition, buckets, hotKeys, junkKeys, storage, view, comment });
  return `table(${stringText(qualifiedName(table))}, ${block([
    member("columns", columns(table.columns, false)),
    ...(table.partitions.length > 0 ? [member("partitionBy", columns(table.partitions, true))] : []),
    ...(order === undefined ? [] : [member("order", order)]),
    ...options.flatMap(([name, value]) => (value === undefined ? [] : [member(name, optionText(value))])),
  ])})`;
}

function moduleText({ tables }: SchemaModule, { keepComments = false, onTable }: PrintOptions): string {
  const parts = [
    printStructure(
      { kind: StructureKind.ImportDeclaration, namedImports: IMPORTED, moduleSpecifier: "typed-hql" },
      STYLE,
    ),
  ];
  for (const [name, table] of tables) {
    // A table called `t` or `class` is still exported under that name. No table's name has a capital.
    const local = isDeclarable(name) && !IMPORTED.includes(name) ? name : `${name}Table`;
    const declaration = printStructure(
      {
        kind: StructureKind.VariableStatement,
        declarationKind: VariableDeclarationKind.Const,
        isExported: local === name,
        declarations: [{ name: local, initializer: tableExpression(table, keepComments) }],
      },
      STYLE,
    );
    const alias =
      local === name
        ? []
        : [
            printStructure(
              { kind: StructureKind.ExportDeclaration, namedExports: [{ name: local, alias: name }] },
              STYLE,
            ),
          ];
    // ts-morph hangs the lines of an initializer one level deeper than people do.
    parts.push([...docLines(table.comment), declaration.replaceAll("\n  ", "\n"), ...alias].join("\n"));
    onTable?.();
  }
  return parts.join("\n\n");
}

/** The text of each file of a schema folder, by file name. The same tables give the same text, in any order. */
export function printSchema(tables: readonly TableDefinition[], options: PrintOptions = {}): Map<string, string> {
  const modules = schemaLayout(tables);
  const exports = modules.map(({ file, namespace }) =>
    printStructure(
      { kind: StructureKind.ExportDeclaration, namespaceExport: namespace, moduleSpecifier: `./${file}.js` },
      STYLE,
    ),
  );
  const bodies = [
    ...modules.map((module) => [`${module.file}.ts`, moduleText(module, options)] as const),
    ["index.ts", exports.join("\n") || "export {};"] as const,
  ];
  return new Map(bodies.map(([name, body]) => [name, `${headerFor(name)}\n${body}\n`]));
}
