import { type Quirks, type Site, scalar } from "../entry.js";
import { EVERY_HIVE } from "../spellings.js";

const digest = scalar(["bytes"], "string");
/** Hive fails on NULL and on empty text. */
const XPATH: Quirks = { hive: ({ text, args: [xml] }) => `if(length(${xml}) > 0, ${text}, NULL)` };
const xpathNumber = scalar(["text", "constant"], "double", "nullable", XPATH);

/** Hive has only ECB mode, and Spark's default is GCM. */
function inEcbMode({ args, call }: Site): string {
  return `${call.callee.name === "aes_decrypt" ? "try_" : ""}${call.callee.name}(${args.join(", ")}, 'ECB')`;
}

export const ENCODINGS = {
  /** `get_json_object(json, "$.a.b[0]")`: the value at a path, as text; NULL if it is missing or the JSON is invalid. */
  get_json_object: scalar(["text", "text"], "string", "nullable"),
  /** A struct, array or map as JSON. Spark only. */
  to_json: scalar(["any"], "string", "strict", { lacking: [EVERY_HIVE, "Declare a UDF that writes JSON."] }),
  /** `parse_url(url, part, key?)`: one part of a URL, or one key of its query; NULL if it is missing or invalid. */
  parse_url: scalar(["text", "urlPart", "text?"], "string", "nullable", {
    // Spark also takes a relative URL, and fails on an invalid one.
    spark: ({ args: [url, ...rest] }) =>
      `try_parse_url(nullif(regexp_extract(${url}, '(?is)^(https?|ftp|file):.*', 0), ''), ${rest.join(", ")})`,
  }),
  /** `xpath(xml, path)`: the text of every node that the path selects. */
  xpath: scalar(["text", "constant"], "array<string>", "nullable", XPATH),
  /** `xpath_string(xml, path)`: the text of the first node that the path selects. */
  xpath_string: scalar(["text", "constant"], "string", "nullable", XPATH),
  /** `xpath_boolean(xml, path)`: whether the path is true or selects a node. */
  xpath_boolean: scalar(["text", "constant"], "boolean", "nullable", XPATH),
  /** `xpath_short(xml, path)`: the path's value as a smallint; 0 if it is no number. */
  xpath_short: scalar(["text", "constant"], "smallint", "nullable", XPATH),
  /** `xpath_int(xml, path)`: the path's value as an int; 0 if it is no number. */
  xpath_int: scalar(["text", "constant"], "int", "nullable", XPATH),
  /** `xpath_long(xml, path)`: the path's value as a bigint; 0 if it is no number. */
  xpath_long: scalar(["text", "constant"], "bigint", "nullable", XPATH),
  /** `xpath_float(xml, path)`: the path's value as a float; NaN if it is no number. */
  xpath_float: scalar(["text", "constant"], "float", "nullable", XPATH),
  /** `xpath_double(xml, path)`: the path's value as a double; NaN if it is no number. */
  xpath_double: xpathNumber,
  /** `xpath_number(xml, path)`: the path's value as a double; NaN if it is no number. */
  xpath_number: xpathNumber,
  /** The MD5 digest, in hexadecimal. */
  md5: digest,
  /** The SHA-1 digest, in hexadecimal. */
  sha: digest,
  /** The SHA-1 digest, in hexadecimal. */
  sha1: digest,
  /** `sha2(x, 256)`: the SHA-2 digest of this many bits, in hexadecimal. */
  sha2: scalar(["bytes", "bits"], "string"),
  /** The CRC-32 checksum. It is the same on every engine, so it suits bucketing and sampling. */
  crc32: scalar(["bytes"], "bigint", "strict", { bounds: [0, 2 ** 32] }),
  /** Hive's hash of the operands. Hive only, since Spark's gives other numbers. */
  hash: scalar(["any", "...any"], "int", "never", {
    lacking: [["spark"], "Spark's hash gives other numbers. Use fn.crc32, which is the same everywhere."],
  }),
  /** The 64-bit xxHash of the operands. Spark only. */
  xxhash64: scalar(["scalar", "...scalar"], "bigint", "never", { lacking: [EVERY_HIVE, "Use fn.crc32 or fn.md5."] }),
  /** Bytes as Base64, on one line. */
  base64: scalar(["binary"], "string", "strict", { spark: ({ text }) => `translate(${text}, '\\015\\012', '')` }),
  /** The bytes that Base64 text stands for. */
  unbase64: scalar(["text"], "binary"),
  /** A whole number, or the bytes of a text or a binary, in hexadecimal. */
  hex: scalar(["bytesOrInteger"], "string"),
  /** The bytes that hexadecimal text stands for; NULL if it is not hexadecimal. */
  unhex: scalar(["text"], "binary", "nullable"),
  /** A whole number in binary digits. */
  bin: scalar(["integer"], "string"),
  /** `conv(digits, fromBase, toBase)`: a number in another base, from 2 to 36. */
  conv: scalar(["printable", "int", "int"], "string", "nullable"),
  /** `encode(text, "UTF-8")`: the text as bytes. */
  encode: scalar(["text", "charset"], "binary"),
  /** `decode(bytes, "UTF-8")`: the bytes as text. */
  decode: scalar(["binary", "charset"], "string"),
  /** `aes_encrypt(x, key)`: encrypts with AES in ECB mode. The key has 16, 24 or 32 bytes. */
  aes_encrypt: scalar(["bytes", "bytes"], "binary", "nullable", { spark: inEcbMode }),
  /** `aes_decrypt(bytes, key)`: reverses `aes_encrypt`. */
  aes_decrypt: scalar(["binary", "bytes"], "binary", "nullable", { spark: inEcbMode }),
};
