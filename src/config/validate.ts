import { DIALECTS } from "../dialect/dialects.js";
import { isReviewRule, REVIEW_RULES, SEVERITIES } from "../review/rules.js";
import { DAY_FORMATS, HOUR_FORMATS } from "../schema/calendar.js";
import { HqlError, showValue } from "../schema/error.js";
import type { Config, TableConfig } from "./config.js";

/** Gives what is wrong with the value at a path. */
type Check = (value: unknown, path: string) => string[];

function must(what: string, test: (value: unknown) => boolean): Check {
  return (value, path) => (test(value) ? [] : [`${path} must be ${what}, but is ${showValue(value)}.`]);
}

function oneOf(...values: readonly unknown[]): Check {
  return must(values.map((value) => JSON.stringify(value)).join(" or "), (value) => values.includes(value));
}

function listOf(item: Check): Check {
  return (value, path) =>
    Array.isArray(value)
      ? value.flatMap((each, index) => item(each, `${path}[${index}]`))
      : [`${path} must be a list in square brackets, but is ${showValue(value)}.`];
}

function entries(checkFor: (key: string) => Check): Check {
  return (value, path) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return [`${path || "The config"} must be an object, but is ${showValue(value)}.`];
    }
    return Object.entries(value).flatMap(([key, each]) => {
      const step = /^\w+$/.test(key) ? `${path && "."}${key}` : `[${JSON.stringify(key)}]`;
      return checkFor(key)(each, path + step);
    });
  };
}

function fields<Shape>(checks: Record<keyof Shape, Check>): Check {
  return entries((key) => (value, path) => {
    if (!Object.hasOwn(checks, key)) return [`${path} is not an option. Use ${Object.keys(checks).join(", ")}.`];
    return value === undefined ? [] : checks[key as keyof Shape](value, path);
  });
}

const text = must("text that is not empty", (value) => typeof value === "string" && value !== "");
const texts = listOf(text);
const keyValue = must(
  "a string, a number, a bigint or null",
  (value) => value === null || typeof value === "string" || typeof value === "bigint" || Number.isFinite(value),
);

const checkTable = fields<TableConfig>({
  size: oneOf("small", "large"),
  key: texts,
  notNull: texts,
  days: entries(() => oneOf(...DAY_FORMATS, ...HOUR_FORMATS)),
  requirePartition: texts,
  hotKeys: entries(() => listOf(keyValue)),
  junkKeys: entries(() => listOf(keyValue)),
});

const checkConfig = fields<Config>({
  version: must("1 (a later version needs a later typed-hql)", (value) => value === 1),
  ddl: texts,
  out: text,
  encoding: text,
  variables: entries(() => must("a string", (value) => typeof value === "string")),
  defaultDatabase: text,
  include: texts,
  exclude: texts,
  tables: entries(() => checkTable),
  keepComments: oneOf(true, false),
  jobs: texts,
  dialect: oneOf(...Object.keys(DIALECTS)),
  databases: entries(() => text),
  // A URL may hold a password, so it is never shown.
  url: (value, path) => (typeof value === "string" ? [] : [`${path} must be a string.`]),
  review: entries((rule) =>
    isReviewRule(rule)
      ? oneOf(...SEVERITIES, "off")
      : (_, path) => [`${path} is not a rule. Use ${Object.keys(REVIEW_RULES).join(", ")}.`],
  ),
});

/** Checks a config that may not have passed through the compiler, and names every fault at once. */
export function validConfig(value: unknown, place: string): Config {
  const problems = checkConfig(value, "");
  if (problems.length > 0) throw new HqlError(problems.map((problem) => `${place}: ${problem}`).join("\n"));
  return value as Config;
}
