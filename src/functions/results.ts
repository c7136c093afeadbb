// The result types that functions give: fixed ones, and ones that follow from the first operand.

import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  type HiveType,
  INT,
  isInteger,
  MAX_DECIMAL_PRECISION,
  STRING,
  TIMESTAMP,
} from "../schema/hive-type.js";

export function arrayOf(element: HiveType): HiveType {
  return { kind: "array", element };
}

/** An array's element, or a map's value. */
export function memberOf(type: HiveType): HiveType {
  return type.kind === "array" ? type.element : type.kind === "map" ? type.value : type;
}

export function keyOf(type: HiveType): HiveType {
  return type.kind === "map" ? type.key : INT;
}

export function capped(precision: number, scale: number): HiveType {
  return decimal(Math.min(precision, MAX_DECIMAL_PRECISION), Math.min(scale, MAX_DECIMAL_PRECISION));
}

const BIN: HiveType = {
  kind: "struct",
  fields: [
    { name: "x", type: DOUBLE },
    { name: "y", type: DOUBLE },
  ],
};

export const RESULTS = {
  boolean: BOOLEAN,
  smallint: { kind: "smallint" },
  int: INT,
  bigint: BIGINT,
  float: { kind: "float" },
  double: DOUBLE,
  string: STRING,
  binary: BINARY,
  date: DATE,
  timestamp: TIMESTAMP,
  void: { kind: "void" },
  "day(yyyy-MM-dd)": { kind: "string", calendar: "yyyy-MM-dd" },
  "array<string>": arrayOf(STRING),
  "array<array<string>>": arrayOf(arrayOf(STRING)),
  "map<string,string>": { kind: "map", key: STRING, value: STRING },
  histogram: arrayOf(BIN),
  same: (type) => type,
  /** The operand's type once `wideNumber` has widened it. */
  widened: (type) => type,
  list: arrayOf,
  element: memberOf,
  keys: (type) => arrayOf(keyOf(type)),
  values: (type) => arrayOf(memberOf(type)),
  whole: (type) => (type.kind === "decimal" ? capped(type.precision - type.scale + 1, 0) : BIGINT),
  sum: (type) =>
    type.kind === "decimal" ? capped(type.precision + 10, type.scale) : isInteger(type) ? BIGINT : DOUBLE,
  average: (type) => {
    if (type.kind !== "decimal") return DOUBLE;
    const whole = type.precision - type.scale;
    const scale = Math.min(type.scale + 4, MAX_DECIMAL_PRECISION - whole);
    return decimal(whole + scale, scale);
  },
} satisfies Record<string, HiveType | ((first: HiveType) => HiveType)>;

export type ResultKind = keyof typeof RESULTS;
