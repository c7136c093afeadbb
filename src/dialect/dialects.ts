import { HqlError, showValue } from "../schema/error.js";

/** An engine to write for: Hive 2.3, Hive 3.1, Hive 4 or Spark SQL. */
export type DialectName = "hive2" | "hive3" | "hive4" | "spark";

/** What differs between engines. */
export interface Dialect {
  readonly name: DialectName;
  readonly engine: "hive" | "spark";
  /** Has LEFT ANTI JOIN. Hive 4 does not parse it, but makes an anti join of the left join that stands in for it. */
  readonly antiJoin: boolean;
  /** Has TIMESTAMP WITH LOCAL TIME ZONE. */
  readonly zonedTimestamp: boolean;
}

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  hive2: { name: "hive2", engine: "hive", antiJoin: false, zonedTimestamp: false },
  hive3: { name: "hive3", engine: "hive", antiJoin: false, zonedTimestamp: true },
  hive4: { name: "hive4", engine: "hive", antiJoin: false, zonedTimestamp: true },
  spark: { name: "spark", engine: "spark", antiJoin: true, zonedTimestamp: false },
};

/** Hive 2 and 3 share most of their quirks, which Hive 4 mended. */
export function isOldHive({ name }: Dialect): boolean {
  return name === "hive2" || name === "hive3";
}

export function dialectNamed(name: string = "hive3"): Dialect {
  if (Object.hasOwn(DIALECTS, name)) return DIALECTS[name as DialectName];
  throw new HqlError(`There is no dialect ${showValue(name)}. Use ${Object.keys(DIALECTS).join(", ")}.`);
}

/** The error for a construct that a dialect lacks and that cannot be emulated there. */
export function unsupported(construct: string, dialect: Dialect, fix: string): HqlError {
  return new HqlError(`${construct} is not available on ${dialect.name}. ${fix}`, { rule: "unsupported" });
}
