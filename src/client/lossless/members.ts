import type { HiveType, StructField } from "../../schema/hive-type.js";

/** How to fetch one nested column exactly: an expression over the column, and the way back from its text. */
export interface Lossless {
  spell(column: string): string;
  read(text: string): unknown;
}

export function membersOf(type: HiveType): readonly HiveType[] {
  if (type.kind === "array") return [type.element];
  if (type.kind === "map") return [type.key, type.value];
  if (type.kind === "struct") return type.fields.map((field) => field.type);
  return type.kind === "uniontype" ? type.members : [];
}

/** Whether the type, or any type inside it, passes the test. */
export function contains(type: HiveType, test: (type: HiveType) => boolean): boolean {
  return test(type) || membersOf(type).some((member) => contains(member, test));
}

/** A field's name never holds a quote or a backtick. */
export function fieldOf(struct: string, { name }: StructField): string {
  return `${struct}.\`${name}\``;
}
