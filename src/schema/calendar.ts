/** Only formats whose text sorts in time order, so that a range of days is a range of values. */
export const DAY_FORMATS = ["yyyy-MM-dd", "yyyyMMdd", "yyyy/MM/dd", "yyyy_MM_dd", "yyyy.MM.dd"] as const;
export const HOUR_FORMATS = ["yyyyMMddHH", "yyyy-MM-dd-HH", "yyyy-MM-dd HH", "yyyy/MM/dd/HH"] as const;

/** A format for `t.day`. */
export type DayFormat = (typeof DAY_FORMATS)[number];
/** A format for `t.hour`. */
export type HourFormat = (typeof HOUR_FORMATS)[number];
export type CalendarFormat = DayFormat | HourFormat;

export type CalendarUnit = "hour" | "day" | "month" | "year";

export function isHourFormat(format: CalendarFormat): format is HourFormat {
  return format.endsWith("HH");
}

const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** An hour on the calendar, with no time zone. `month` counts from 1. */
export interface Moment {
  readonly year: number;
  readonly month: number;
  readonly day: number;
  readonly hour: number;
}

export function daysInMonth(year: number, month: number): number {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return month === 2 && leap ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
}

/** Reads a day or hour; `undefined` unless the text is a real one in exactly this format. */
export function parseMoment(text: string, format: CalendarFormat): Moment | undefined {
  if (text.length !== format.length) return undefined;
  let year = 0;
  let month = 0;
  let day = 0;
  let hour = 0;
  for (let i = 0; i < format.length; i++) {
    const letter = format[i];
    const digit = text.charCodeAt(i) - 48;
    if (letter === "y") year = year * 10 + digit;
    else if (letter === "M") month = month * 10 + digit;
    else if (letter === "d") day = day * 10 + digit;
    else if (letter === "H") hour = hour * 10 + digit;
    else if (letter === text[i]) continue;
    else return undefined;
    if (digit < 0 || digit > 9) return undefined;
  }
  return year >= 1 && day >= 1 && day <= daysInMonth(year, month) && hour < 24 ? { year, month, day, hour } : undefined;
}

/** Writes a moment in any pattern made of `yyyy`, `MM`, `dd`, `HH` and separators. */
export function formatMoment(moment: Moment, pattern: string): string {
  return pattern
    .replace("yyyy", String(moment.year).padStart(4, "0"))
    .replace("MM", String(moment.month).padStart(2, "0"))
    .replace("dd", String(moment.day).padStart(2, "0"))
    .replace("HH", String(moment.hour).padStart(2, "0"));
}

/** Moves by whole units. A month or year step keeps the day, or takes the month's last if it has no such day. */
export function shiftMoment(moment: Moment, amount: number, unit: CalendarUnit): Moment {
  if (unit === "month" || unit === "year") {
    const months = moment.year * 12 + moment.month - 1 + (unit === "year" ? amount * 12 : amount);
    const year = Math.floor(months / 12);
    const month = months - year * 12 + 1;
    return { year, month, day: Math.min(moment.day, daysInMonth(year, month)), hour: moment.hour };
  }
  const date = new Date(0);
  date.setUTCFullYear(moment.year, moment.month - 1, moment.day);
  date.setUTCHours(moment.hour + (unit === "day" ? amount * 24 : amount));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
  };
}
