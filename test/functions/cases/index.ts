import { collections } from "./collections.js";
import { dates, timeTexts } from "./dates.js";
import { aggregates, windows } from "./groups.js";
import { numbers, operators } from "./numbers.js";
import { documents, numberTexts, text } from "./text.js";

export const SUITES = {
  numbers,
  operators,
  text,
  documents,
  numberTexts,
  dates,
  timeTexts,
  collections,
  aggregates,
  windows,
};
