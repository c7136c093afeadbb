// Day and hour arithmetic on columns. It works on the text itself, so no time zone can shift a result.

import type { Dialect } from "../dialect/dialects.js";
import type { CalendarOperation, Expression } from "../plan/expression.js";
import { type CalendarFormat, type CalendarUnit, isHourFormat } from "../schema/calendar.js";
import { calendarOf, type HiveType } from "../schema/hive-type.js";

const ISO_DAY = "yyyy-MM-dd";
const TOKENS: Readonly<Record<CalendarUnit, string>> = { year: "yyyy", month: "MM", day: "dd", hour: "HH" };

function formatOf(type: HiveType): CalendarFormat {
  return calendarOf(type) as CalendarFormat;
}

function asText(value: string, type: HiveType): string {
  return type.kind === "string" ? value : `CAST(${value} AS string)`;
}

function stored(text: string, type: HiveType): string {
  return type.kind === "string" ? text : `CAST(${text} AS int)`;
}

function part(text: string, format: string, token: string): string {
  return `substr(${text}, ${format.indexOf(token) + 1}, ${token.length})`;
}

/** Text in one pattern, cut and joined into another. `hour` stands in for HH if given. */
function reformat(text: string, from: string, to: string, hour?: string): string {
  if (hour === undefined && from.startsWith(to)) return from === to ? text : `substr(${text}, 1, ${to.length})`;
  const pieces = (to.match(/yyyy|MM|dd|HH|[^yMdH]+/g) ?? []).map((piece) => {
    if (piece === "HH" && hour !== undefined) return `lpad(CAST(${hour} AS string), 2, '0')`;
    return /^[yMdH]/.test(piece) ? part(text, from, piece) : `'${piece}'`;
  });
  return pieces.length === 1 ? (pieces[0] as string) : `concat(${pieces.join(", ")})`;
}

export function calendarToTime(value: string, from: HiveType, to: HiveType): string {
  const format = formatOf(from);
  const text = asText(value, from);
  if (to.kind === "date" || !isHourFormat(format)) return `CAST(${reformat(text, format, ISO_DAY)} AS ${to.kind})`;
  return `CAST(concat(${reformat(text, format, "yyyy-MM-dd HH")}, ':00:00') AS timestamp)`;
}

export function timeToCalendar(value: string, to: HiveType): string {
  const format = formatOf(to);
  const text = isHourFormat(format) ? `CAST(CAST(${value} AS timestamp) AS string)` : `CAST(${value} AS string)`;
  return stored(reformat(text, "yyyy-MM-dd HH", format), to);
}

/** The value if it is a real day or hour in the format, else NULL. Some Hive versions roll 30 February over. */
export function checkedCalendar(value: string, to: HiveType, dialect: Dialect): string {
  const format = formatOf(to);
  const text = `CAST(${value} AS string)`;
  const pattern = format
    .replaceAll(".", "[.]")
    .replace("HH", "([01][0-9]|2[0-3])")
    .replace(/yyyy|MM|dd/g, (token) => `[0-9]{${token.length}}`);
  const iso = reformat(text, format, ISO_DAY);
  const real = `CAST(${dialect.engine === "spark" ? "try_cast" : "CAST"}(${iso} AS date) AS string) = ${iso}`;
  return `CASE WHEN length(${text}) = ${format.length} AND ${text} RLIKE '^${pattern}' AND ${real} THEN ${stored(text, to)} END`;
}

/** `value` and `amount` are already printed, and bracketed if they are operations. */
export function printCalendar(node: CalendarOperation, value: string, amount: string | undefined): string {
  const { step, type } = node;
  const from = (node.args[0] as Expression).type;
  const format = formatOf(from);
  const text = asText(value, from);
  const day = reformat(text, format, ISO_DAY);
  const ownHour = isHourFormat(format) ? `CAST(${part(text, format, "HH")} AS int)` : undefined;
  const inFormat = (date: string, hour: string | undefined): string =>
    stored(reformat(`CAST(${date} AS string)`, ISO_DAY, formatOf(type), hour), type);
  switch (step.kind) {
    case "part":
      return `CAST(${part(text, format, TOKENS[step.unit])} AS int)`;
    case "format":
      return stored(reformat(text, format, step.pattern), type);
    case "atHour":
      return reformat(text, format, formatOf(type), amount);
    case "startOfMonth":
      return inFormat(`trunc(${day}, 'MM')`, ownHour && "0");
    case "endOfMonth":
      return inFormat(`last_day(${day})`, ownHour && "23");
    case "shift": {
      const by = step.sign > 0 ? `CAST(${amount} AS int)` : `-CAST(${amount} AS int)`;
      if (step.unit === "day") return inFormat(`date_add(${day}, ${by})`, ownHour);
      if (step.unit === "hour") {
        return inFormat(
          `date_add(${day}, CAST(floor((${ownHour} + ${by}) / 24) AS int))`,
          `pmod(${ownHour} + ${by}, 24)`,
        );
      }
      // Hive's add_months moves a month's last day to the next month's last, so step from the first and add the days.
      const first = `add_months(trunc(${day}, 'MM'), ${step.unit === "year" ? `12 * ${by}` : by})`;
      return inFormat(`date_add(${first}, least(day(${day}), day(last_day(${first}))) - 1)`, ownHour);
    }
  }
}
