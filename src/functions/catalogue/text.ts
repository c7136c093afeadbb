import { type Quirks, type Site, scalar } from "../entry.js";
import { bracketed, EVERY_HIVE, LENGTH, literalOf, nullWhenNull } from "../spellings.js";

const ofText = scalar(["text"], "string");
const characters = scalar(["text"], "int", "strict", LENGTH);
const substring = scalar(["text", "int", "int?"], "string", "strict", {
  // Hive gives empty text for a start before the beginning, where Spark gives what is left.
  spark: (site) => {
    if (Number(literalOf(site.call.args[1])) >= 0) return site.text;
    return `if(length(${site.args[0]}) + ${bracketed(site, 1)} < 0, substr(${site.text}, 1, 0), ${site.text})`;
  },
});
const padded = scalar(["printable", "count", "nonEmpty"], "string");
const HIVE_MASK: Quirks = { lacking: [["spark"], "Use fn.mask on a fn.substr."] };
const partlyMasked = scalar(["text", "count?"], "string", "strict", HIVE_MASK);

/** Hive gives NULL for a group that took no part in the match, but empty text when nothing matched at all. */
function extractOnHive(site: Site): string {
  const pattern = literalOf(site.call.args[1]);
  const groupAlwaysMatches = literalOf(site.call.args[2]) === 0 || !/\)[?*{]|\|/.test(String(pattern ?? "|"));
  return groupAlwaysMatches ? site.text : nullWhenNull(site, [0, 1], `nvl(${site.text}, '')`);
}

/** Spark fails on a repeated key, where Hive keeps the last, and Hive drops empty pairs at the end. */
function textToMapOnSpark({ args: [text, pairs = "','", keys = "':'"] }: Site): string {
  const without = `map_filter(m_, (k_, v_) -> k_ <> split(p_, ${keys}, 2)[0])`;
  const empty = "CAST(map() AS map<string,string>)";
  const pieces = `split(regexp_replace(${text}, concat('(', ${pairs}, ')+$'), ''), ${pairs})`;
  return `aggregate(${pieces}, ${empty}, (m_, p_) -> map_concat(${without}, str_to_map(p_, ${pairs}, ${keys})))`;
}

export const TEXT = {
  /** The operands joined into one text; NULL if any is NULL. */
  concat: scalar(["printable", "...printable"], "string"),
  /** `concat_ws(separator, …)`: joins texts and arrays of texts, leaving out NULL. */
  concat_ws: scalar(["constant", "piece", "...piece"], "string", "never"),
  /** The text in lower case. */
  lower: ofText,
  /** The text in lower case. */
  lcase: ofText,
  /** The text in upper case. */
  upper: ofText,
  /** The text in upper case. */
  ucase: ofText,
  /** Each word with a capital first letter and the rest in lower case. */
  initcap: ofText,
  /** The text without spaces at either end. Tabs and line breaks stay. */
  trim: ofText,
  /** The text without spaces at its start. */
  ltrim: ofText,
  /** The text without spaces at its end. */
  rtrim: ofText,
  /** The text backwards. */
  reverse: ofText,
  /** The number of characters, or of bytes in a binary. */
  length: scalar(["bytes"], "int", "strict", LENGTH),
  /** The number of characters. */
  char_length: characters,
  /** The number of characters. */
  character_length: characters,
  /** The number of bytes, in UTF-8 for text. */
  octet_length: scalar(["bytes"], "int", "strict", LENGTH),
  /** `substr(text, start, length?)`: part of the text. `start` counts from 1, or from the end if negative. */
  substr: substring,
  /** `substring(text, start, length?)`: part of the text. `start` counts from 1, or from the end if negative. */
  substring,
  /** `substring_index(text, separator, n)`: all before the nth separator, or after the nth from the end if negative. */
  substring_index: scalar(["text", "text", "int"], "string"),
  /** `instr(text, part)`: where the part first starts, from 1; 0 if it is not there. */
  instr: scalar(["text", "text"], "int", "strict", {
    ...LENGTH,
    // Hive 4's own miscounts after an emoji, and does not find the empty text in itself.
    hive4: ({ args: [text, part] }) => `locate(${part}, ${text})`,
  }),
  /** `locate(part, text, start = 1)`: where the part first starts, from 1; 0 if it is not there. */
  locate: scalar(["text", "text", "positive?"], "int", "strict", LENGTH),
  /** `find_in_set(item, list)`: the item's place in a comma-separated list, from 1; 0 if it is not there. */
  find_in_set: scalar(["text", "text"], "int", "strict", LENGTH),
  /** `field(x, a, b, …)`: the place of `x` among the rest, from 1; 0 if it is not there or is NULL. */
  field: scalar(["text", "text", "...text"], "int", "never", {
    spark: ({ args: [value, ...list] }) => `CAST(nvl(array_position(array(${list.join(", ")}), ${value}), 0) AS int)`,
  }),
  /** `elt(n, a, b, …)`: the nth of the texts, from 1; NULL if there is none. */
  elt: scalar(["int", "text", "...text"], "string", "nullable", {
    spark: ({ args: [place, ...list] }) => `get(array(NULL, ${list.join(", ")}), ${place})`,
  }),
  /** `lpad(x, length, pad)`: padded on the left to this length, or cut to it. */
  lpad: padded,
  /** `rpad(x, length, pad)`: padded on the right to this length, or cut to it. */
  rpad: padded,
  /** `repeat(text, n)`: the text `n` times over. */
  repeat: scalar(["text", "int"], "string"),
  /** This many spaces. */
  space: scalar(["int"], "string"),
  /** `replace(text, part, replacement)`: replaces every occurrence of plain text. */
  replace: scalar(["text", "text", "text"], "string", "strict", {
    // Hive finds the empty text between all characters.
    hive: ({ text, args: [whole, part, replacement], call }) =>
      literalOf(call.args[1])
        ? text
        : `replace(${whole}, ${part}, if(${part} = '', substr(${replacement}, 1, 0), ${replacement}))`,
  }),
  /** `translate(text, from, to)`: replaces each character of `from` by the one at its place in `to`, or drops it. */
  translate: scalar(["text", "text", "text"], "string"),
  /** `regexp_replace(text, regex, replacement)`: replaces every match of a Java regex. `$1` is the first group. */
  regexp_replace: scalar(["text", "text", "text"], "string"),
  /** `regexp_extract(text, regex, group = 1)`: a group of the first match of a Java regex; empty if there is none. */
  regexp_extract: scalar(["text", "text", "count?"], "string", "strict", { hive: extractOnHive }),
  /** `regexp_extract_all(text, regex, group = 1)`: a group of every match. Spark only. */
  regexp_extract_all: scalar(["text", "text", "count?"], "array<string>", "strict", {
    lacking: [EVERY_HIVE, "Use fn.split or fn.regexp_extract."],
  }),
  /** `split(text, regex)`: the pieces between the matches of a Java regex, empty ones included. */
  split: scalar(["text", "text"], "array<string>", "strict", {
    // Hive ends the characters of a text with an empty piece.
    hive: ({ text, args, call }) => (literalOf(call.args[1]) === "" ? `split(${args[0]}, '(?s)(?=.)')` : text),
  }),
  /** `str_to_map(text, between = ",", within = ":")`: key and value pairs as a map. The separators are regexes. */
  str_to_map: scalar(["text", "constant?", "constant?"], "map<string,string>", "strict", {
    hive: (site) => nullWhenNull(site, [0], site.text),
    spark: textToMapOnSpark,
  }),
  /** The words of each sentence. */
  sentences: scalar(["text"], "array<array<string>>"),
  /** `printf(format, …)`: formats values as Java's `String.format` does. */
  printf: scalar(["constant", "scalar", "...scalar"], "string", "nullable"),
  /** `format_number(x, places)`: the number with commas between thousands, such as `1,234.50`. */
  format_number: scalar(["number", "count"], "string"),
  /** The number of single-character edits between two texts. */
  levenshtein: scalar(["text", "text"], "int", "strict", LENGTH),
  /** The Soundex code of an English name. */
  soundex: scalar(["text"], "string", "nullable"),
  /** The code point of the first character; 0 for empty text. */
  ascii: scalar(["text"], "int", "strict", {
    // Hive's own gives the first byte, with a sign.
    hive: ({ args: [text] }) =>
      `CAST(conv(substr(concat(hex(encode(${text}, 'UTF-32BE')), '0'), 1, 8), 16, 10) AS int)`,
  }),
  /** The character with this code, modulo 256; empty for a negative code. */
  chr: scalar(["integer"], "string"),
  /** The text with capitals as `X`, small letters as `x` and digits as `n`. */
  mask: ofText,
  /** `mask_first_n(text, n = 4)`: masks the first characters. Hive only. */
  mask_first_n: partlyMasked,
  /** `mask_last_n(text, n = 4)`: masks the last characters. Hive only. */
  mask_last_n: partlyMasked,
  /** `mask_show_first_n(text, n = 4)`: masks all but the first characters. Hive only. */
  mask_show_first_n: partlyMasked,
  /** `mask_show_last_n(text, n = 4)`: masks all but the last characters. Hive only. */
  mask_show_last_n: partlyMasked,
};
