import { RESERVED_WORDS } from "../dialect/reserved-words.js";
import { checkName } from "../schema/names.js";

const BARE_NAME = /^[A-Za-z]\w*$/;

// The same few names recur in every query of a service. The bound keeps generated names from piling up.
const MAX_REMEMBERED = 20_000;
const remembered = new Map<string, string>();

/** A name as HQL: bare where every engine takes it so, else between backticks. */
export function quote(name: string): string {
  let quoted = remembered.get(name);
  if (quoted === undefined) {
    const bare = BARE_NAME.test(name) && !RESERVED_WORDS.has(name.toLowerCase());
    quoted = bare ? name : `\`${checkName(name, "alias").replaceAll("`", "``")}\``;
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(name, quoted);
  }
  return quoted;
}
