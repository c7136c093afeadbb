import { type CalendarFormat, DAY_FORMATS, HOUR_FORMATS, parseMoment } from "../../src/schema/calendar.js";
import type { HiveType } from "../../src/schema/hive-type.js";

// What a server's partition lists and statistics say about a table.

/** Hive's defaults for a map join: the size on disk that Tez allows, and the size in memory that MapReduce does. */
const SMALL_ON_DISK = 10_000_000;
const SMALL_RAW = 25_000_000;
const DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** The values in a line of SHOW PARTITIONS: `dt=2031%2F03%2F01/hr=7`. */
export function partitionValues(path: string): string[] {
  const unescaped = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return path.split("/").map((step) => step.slice(step.indexOf("=") + 1).replace(/%([\dA-F]{2})/g, unescaped));
}

/** The format that every value of a partition key is written in. Odd years mean an id that only looks like a day. */
export function calendarFormatOf(values: readonly string[], type: HiveType): CalendarFormat | undefined {
  const real = values.filter((value) => value !== DEFAULT_PARTITION);
  if (real.length === 0 || (type.kind !== "string" && type.kind !== "int")) return undefined;
  return [...DAY_FORMATS, ...HOUR_FORMATS].find((format) =>
    real.every((value) => {
      const year = parseMoment(value, format)?.year ?? 0;
      return (year >= 1900 && year < 2200) || year === 9999;
    }),
  );
}

type Description = readonly (readonly string[])[];

/** The bytes on disk and in memory that DESCRIBE FORMATTED shows. `bytes` is NaN if it shows none. */
export function sizesIn(description: Description): { bytes: number; rawBytes: number } {
  const number = (label: string): number | undefined => {
    const row = description.findLast((cells) => cells[0] === "" && cells[1] === label);
    return row && Number(row[2]);
  };
  // Spark has one line, "1234 bytes, 10 rows", for the partition and then another for its table.
  const line = description.find(([label = ""]) => /^(?:Partition )?Statistics$/.test(label))?.[1];
  return { bytes: number("totalSize") ?? Number.parseInt(line ?? "", 10), rawBytes: number("rawDataSize") ?? 0 };
}

/** Whether DESCRIBE FORMATTED shows a small table or partition; `undefined` if it has no size, or no rows yet. */
export function isSmall(description: Description): boolean | undefined {
  const { bytes, rawBytes } = sizesIn(description);
  return bytes > 0 ? bytes <= SMALL_ON_DISK && rawBytes <= SMALL_RAW : undefined;
}
