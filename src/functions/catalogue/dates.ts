import type { Expression } from "../../plan/expression.js";
import { isFixedWidth } from "../date-patterns.js";
import { irregular, type Quirks, type Resolved, type Site, scalar } from "../entry.js";
import { asDeclared, bracketed, literalOf, operandOf } from "../spellings.js";

const dayPart = scalar(["day"], "int", "strict", { bounds: [0, 9999] });
const timePart = scalar(["time"], "int", "strict", { bounds: [0, 59] });
const movedDay = scalar(["day", "int"], "date");
const inZone = scalar(["time", "text"], "timestamp");

/** These give text on Hive and a date on Spark. */
const AS_TEXT: Quirks = { spark: asDeclared };

function addMonthsOnSpark(site: Site): string {
  const day = `CAST(${site.args[0]} AS date)`;
  return asDeclared({ ...site, text: `if(${day} = last_day(${day}), last_day(${site.text}), ${site.text})` });
}

const DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";

/** Each engine has its own idea of 30 February and of text after the pattern's end. */
function secondsFromText(parse: (text: string, pattern: string, checked: boolean) => string): (site: Site) => string {
  return (site) => {
    const [text, quoted = `'${DEFAULT_PATTERN}'`] = site.args;
    if (text === undefined) return "unix_timestamp(current_timestamp())";
    if (operandOf(site, 0).type.kind !== "string") return `${site.call.callee.name}(${text})`;
    const pattern = String(literalOf(site.call.args[1]) ?? DEFAULT_PATTERN);
    const fixed = isFixedWidth(pattern);
    return parse(fixed ? `substr(${text}, 1, ${pattern.length})` : text, quoted, fixed);
  };
}

const SECONDS: Quirks = {
  clock: true,
  bounds: [-1e12, 1e12],
  hive: secondsFromText((text, pattern, checked) => {
    const seconds = `unix_timestamp(${text}, ${pattern})`;
    return checked ? `if(from_unixtime(${seconds}, ${pattern}) = ${text}, ${seconds}, NULL)` : seconds;
  }),
  spark: secondsFromText((text, pattern) => `unix_timestamp(try_to_timestamp(${text}, ${pattern}))`),
};

const UNITS = ["year", "month", "day", "hour", "minute", "second"];

function unitOf(args: readonly Expression[]): string {
  return String(literalOf(args[1])).toLowerCase();
}

function interval(args: readonly Expression[]): Resolved {
  const kind = UNITS.indexOf(unitOf(args)) < 2 ? "interval_year_month" : "interval_day_time";
  return { args, type: { kind }, nullable: (args[0] as Expression).nullable };
}

function spellInterval(computed: (site: Site, unit: string) => string): (site: Site) => string {
  return (site) => {
    const amount = literalOf(site.call.args[0]);
    const unit = unitOf(site.call.args).toUpperCase();
    return typeof amount === "number" ? `INTERVAL '${amount}' ${unit}` : computed(site, unit);
  };
}

export const DATES = {
  /** Today, by the server's clock. A job that reads the clock cannot be rerun: prefer a parameter. */
  current_date: scalar([], "date", "strict", { clock: true }),
  /** The time at which the query started. A job that reads the clock cannot be rerun: prefer a parameter. */
  current_timestamp: scalar([], "timestamp", "strict", { clock: true }),
  /** The date of a timestamp or a `t.day`, or the date that a text starts with. */
  to_date: scalar(["day"], "date", "strict", {
    everywhere: (site) => (operandOf(site, 0).type.kind === "date" ? bracketed(site, 0) : site.text),
  }),
  /** `date_add(day, n)`: the date `n` days later. On a `t.day`, `.plusDays(n)` keeps the format. */
  date_add: movedDay,
  /** `date_sub(day, n)`: the date `n` days earlier. On a `t.day`, `.minusDays(n)` keeps the format. */
  date_sub: movedDay,
  /** `datediff(end, start)`: the number of days from start to end. */
  datediff: scalar(["day", "day"], "int", "strict", { bounds: [-3652425, 3652425] }),
  /** `add_months(day, n)`: the day `n` months later. The last day of a month gives the last day of a month. */
  add_months: scalar(["day", "int"], "day(yyyy-MM-dd)", "strict", { spark: addMonthsOnSpark }),
  /** `months_between(end, start)`: the months from start to end, with a fraction that counts 31 days a month. */
  months_between: scalar(["dayOrTime", "dayOrTime"], "double"),
  /** The last day of the day's month. */
  last_day: scalar(["day"], "day(yyyy-MM-dd)", "strict", AS_TEXT),
  /** `next_day(day, "MON")`: the first later day that is this day of the week. */
  next_day: scalar(["day", "weekday"], "day(yyyy-MM-dd)", "strict", AS_TEXT),
  /** `trunc(day, "MM")`: the first day of the month (`MM`), quarter (`Q`) or year (`YY`). */
  trunc: scalar(["day", "period"], "day(yyyy-MM-dd)", "strict", {
    hive: ({ args: [day, period = ""] }) => `trunc(${day}, ${period.toUpperCase()})`,
    spark: (site) => asDeclared({ ...site, text: site.text.replace(/'Q'\)$/i, "'QUARTER')") }),
  }),
  /** The year. */
  year: dayPart,
  /** The quarter, from 1 to 4. */
  quarter: dayPart,
  /** The month, from 1 to 12. */
  month: dayPart,
  /** The day of the month. */
  day: dayPart,
  /** The day of the month. */
  dayofmonth: dayPart,
  /** The day of the week, from 1 for Sunday to 7 for Saturday. */
  dayofweek: dayPart,
  /** The day of the year, from 1. */
  dayofyear: scalar(["day"], "int", "strict", {
    bounds: [1, 366],
    hive: ({ args }) => `CAST(date_format(${args[0]}, 'D') AS int)`,
  }),
  /** The ISO week of the year. */
  weekofyear: dayPart,
  /** The hour, from 0 to 23. */
  hour: timePart,
  /** The minute of the hour. */
  minute: timePart,
  /** The whole seconds of the minute. */
  second: timePart,
  /** `date_format(x, "yyyy-MM-dd HH:mm:ss")`: a date or time as text. `MM` is the month and `mm` the minute. */
  date_format: scalar(["dayOrTime", "pattern"], "string"),
  /** `from_unixtime(seconds, pattern?)`: seconds since 1970 as text, in the server's time zone. */
  from_unixtime: scalar(["integer", "pattern?"], "string"),
  /** `unix_timestamp(x?, pattern?)`: seconds since 1970; NULL for text that does not fit. With no operand, the clock. */
  unix_timestamp: scalar(["parsed?", "pattern?"], "bigint", "strict", SECONDS),
  /** `to_unix_timestamp(x, pattern?)`: seconds since 1970; NULL for text that does not fit the pattern. */
  to_unix_timestamp: scalar(["parsed", "pattern?"], "bigint", "strict", SECONDS),
  /** `from_utc_timestamp(time, "Asia/Tokyo")`: a UTC time as the local time of a zone. */
  from_utc_timestamp: inZone,
  /** `to_utc_timestamp(time, "Asia/Tokyo")`: the local time of a zone as a UTC time. */
  to_utc_timestamp: inZone,
  /** `interval(3, "day")`: a length of time, for `.add` and `.sub` on a date or a timestamp. */
  interval: irregular("scalar", "interval", ["int", "unit"], interval, {
    hive: spellInterval(({ args }, unit) => `INTERVAL (${args[0]}) ${unit}`),
    spark: spellInterval((site, unit) => `(${bracketed(site, 0)} * INTERVAL '1' ${unit})`),
  }),
};
