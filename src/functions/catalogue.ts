import { AGGREGATES } from "./catalogue/aggregates.js";
import { COLLECTIONS } from "./catalogue/collections.js";
import { CONDITIONALS } from "./catalogue/conditionals.js";
import { DATES } from "./catalogue/dates.js";
import { ENCODINGS } from "./catalogue/encodings.js";
import { NUMBERS } from "./catalogue/numbers.js";
import { SESSION } from "./catalogue/session.js";
import { TABLES } from "./catalogue/tables.js";
import { TEXT } from "./catalogue/text.js";
import { WINDOWS } from "./catalogue/windows.js";

type Aggregates = typeof AGGREGATES;
type Collections = typeof COLLECTIONS;
type Conditionals = typeof CONDITIONALS;
type Dates = typeof DATES;
type Encodings = typeof ENCODINGS;
type Numbers = typeof NUMBERS;
type Session = typeof SESSION;
type Tables = typeof TABLES;
type Text = typeof TEXT;
type Windows = typeof WINDOWS;

export interface Catalogue
  extends Aggregates,
    Collections,
    Conditionals,
    Dates,
    Encodings,
    Numbers,
    Session,
    Tables,
    Text,
    Windows {}

/** Every built-in function, under Hive's name for it. An entry's comment is what an editor shows on hover. */
export const CATALOGUE: Catalogue = {
  ...AGGREGATES,
  ...COLLECTIONS,
  ...CONDITIONALS,
  ...DATES,
  ...ENCODINGS,
  ...NUMBERS,
  ...SESSION,
  ...TABLES,
  ...TEXT,
  ...WINDOWS,
};
