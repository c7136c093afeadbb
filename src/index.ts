export { type Combined, combine } from "./builder/combine.js";
export { deleteFrom, mergeInto, update } from "./builder/commands/change.js";
export {
  type Creation,
  createDatabase,
  createTable,
  createTableAs,
  createView,
  drop,
} from "./builder/commands/create.js";
export { type ExportOptions, exportTo } from "./builder/commands/export.js";
export { addPartition, analyze, dropPartition, loadData, repair, truncate } from "./builder/commands/maintain.js";
export { type Path, path } from "./builder/commands/path.js";
export { rawStatement } from "./builder/commands/raw.js";
export { type SiteSettings, siteSettings } from "./builder/commands/settings.js";
export type { StreamingScript } from "./builder/commands/transform.js";
export { appendByOverwrite, upsert } from "./builder/commands/upsert.js";
export { values } from "./builder/commands/values.js";
export { type Compiled, type CompileOptions, compile, type Lookup } from "./builder/compile.js";
export { type Case, lit, rawExpression, text, when } from "./builder/constructors.js";
export type { Aggregate, Expr, SortKey, TableFunction, WindowFunction, WindowSpec } from "./builder/expr.js";
export { fn } from "./builder/fn.js";
export { type FunctionDeclaration, type Udaf, type Udf, type Udtf, udaf, udf, udtf } from "./builder/fn-user.js";
export type { Insert } from "./builder/insert-types.js";
export { type Job, job, type Param } from "./builder/job.js";
export type { Level, LevelOf, Nullability, NullOf, Operand } from "./builder/operand.js";
export type { Narrowed, NarrowedScope, Nullable, NullableScope, Row } from "./builder/outputs.js";
export type { Branch, Grouped, GroupedBranch, GroupingSets, MultiInsert, Query } from "./builder/query.js";
export { exists, from } from "./builder/query-builder.js";
export type { TagOfValue } from "./builder/result-types.js";
export { allColumns, pick } from "./builder/rows.js";
export type { BranchSelect, Select, Sorted } from "./builder/select.js";
export type { RowOf, Source, Subquery, Table, TableRow, TableSource, Target } from "./builder/source.js";
export type { Statement, Tuned } from "./builder/statement.js";
export { type TableOptions, table } from "./builder/table.js";
export type { CrossJoinOptions, JoinOptions } from "./builder/tools/join-options.js";
export { stagedUnion } from "./builder/tools/staged-union.js";
export { type Config, defineConfig, type TableConfig } from "./config/config.js";
export type { DialectName } from "./dialect/dialects.js";
export type { Setting } from "./dialect/setting.js";
export { presets } from "./dialect/settings/presets.js";
export type { Settings } from "./dialect/settings/typed.js";
export type { CompiledStatement } from "./emit/statement.js";
export type { RewriteName } from "./optimize/index.js";
export type { RuleName, Waiver } from "./plan/rules.js";
export type { DayFormat, HourFormat } from "./schema/calendar.js";
export { type ColumnType, t } from "./schema/column-type.js";
export { HqlError } from "./schema/error.js";
export type { HiveType } from "./schema/hive-type.js";
export type { ColumnDefinition, Size, TableDefinition } from "./schema/table-definition.js";
export type { ArrayOf, MapOf, NumberTag, StructOf, TextTag, UnionOf } from "./schema/type-tags.js";
