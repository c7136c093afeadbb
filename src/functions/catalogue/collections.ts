import { isAggregate } from "../../plan/calls.js";
import { anyNullable, type Expression } from "../../plan/expression.js";
import { describe, operation, retypedLiteral, widen } from "../../plan/operators.js";
import { ruleError } from "../../plan/rules.js";
import { fitsInto } from "../../plan/type-rules.js";
import { HqlError } from "../../schema/error.js";
import { BOOLEAN, type HiveType, isComplex, sameType } from "../../schema/hive-type.js";
import { checkName, repeatedName } from "../../schema/names.js";
import { irregular, type Quirks, type Resolved, type Site, scalar } from "../entry.js";
import { arrayOf, keyOf, memberOf } from "../results.js";
import { BEFORE_HIVE4, LENGTH, literalOf, nullWhenNull, operandOf, withTypesKept } from "../spellings.js";
import { united } from "./conditionals.js";

const NEWER: Quirks = { lacking: [BEFORE_HIVE4, "Use a lateral view and fn.collect_list or fn.collect_set."] };

function array(operands: readonly Expression[], name: string): Expression {
  if (operands.length === 0) throw new HqlError("An empty array needs a type: write lit([], t.array(t.string)).");
  const { args, type } = united(operands, name);
  return operation("array", args, arrayOf(type), false);
}

function pairs(operands: readonly Expression[], name: string): [Expression[], Expression[]] {
  if (operands.length % 2 === 0)
    return [operands.filter((_, i) => i % 2 === 0), operands.filter((_, i) => i % 2 === 1)];
  throw new HqlError(`${name} takes keys and values in turn, but got ${operands.length} arguments.`);
}

function map(operands: readonly Expression[], name: string): Expression {
  if (operands.length === 0) throw new HqlError("An empty map needs a type: write lit(new Map(), t.map(…)).");
  const [keys, values] = pairs(operands, name).map((each) => united(each, name)) as [Resolved, Resolved];
  const written = keys.args.map(literalOf).filter((key) => key !== undefined);
  if (isComplex(keys.type) || written.includes(null) || new Set(written).size < written.length) {
    throw new HqlError("A map's keys must be different scalar values, and none of them NULL.");
  }
  const args = keys.args.flatMap((key, i) => [key, values.args[i] as Expression]);
  return operation("map", args, { kind: "map", key: keys.type, value: values.type }, false);
}

function struct(names: readonly unknown[], values: readonly Expression[]): Expression {
  const fields = values.map(({ type }, i) => ({ name: checkName(names[i], "field"), type }));
  const repeated = repeatedName(fields.map((field) => field.name));
  if (repeated !== undefined) throw new HqlError(`A struct has the field ${repeated} twice: Hive ignores case.`);
  return operation("struct", values, { kind: "struct", fields }, false);
}

function namedStruct(operands: readonly Expression[], name: string): Expression {
  const [names, values] = pairs(operands, name);
  return struct(names.map(literalOf), values);
}

/** Hive wants the value sought in exactly the type of the members. */
function seeking(member: (type: HiveType) => HiveType, result?: HiveType) {
  return (operands: readonly Expression[], name: string): Resolved => {
    const [collection, value] = operands as [Expression, Expression];
    const type = member(collection.type);
    if (!fitsInto(value.type, type) && retypedLiteral(value, type) === undefined) {
      throw ruleError("type-mismatch", `${name} cannot look for ${describe(value)} in ${describe(collection)}.`);
    }
    return { args: [collection, widen(value, type)], type: result ?? collection.type, nullable: anyNullable(operands) };
  };
}

function twoArrays(args: readonly Expression[], name: string): Resolved {
  const [a, b] = args as [Expression, Expression];
  if (sameType(a.type, b.type)) return { args, type: a.type, nullable: anyNullable(args) };
  throw ruleError("type-mismatch", `${name} needs arrays of one type, but got ${describe(a)} and ${describe(b)}.`);
}

/** Hive sorts the operand's own array, which the rest of the query then sees. An aggregate's has no order to lose. */
function sortingCopy(copy: (list: string) => string): (site: Site) => string {
  return (site) => (isAggregate(operandOf(site, 0)) ? site.text : `sort_array(${copy(site.args[0] as string)})`);
}

const ofTwoArrays = irregular("scalar", "twoArrays", ["array", "array"], twoArrays, NEWER);

export const COLLECTIONS = {
  /** An array of the operands. For an empty one, write `lit([], t.array(t.int))`. */
  array: irregular("scalar", "array", ["...any"], array),
  /** `map(key, value, key, value, …)`. For an empty one, write `lit(new Map(), t.map(t.string, t.int))`. */
  map: irregular("scalar", "map", ["...any"], map),
  /** `named_struct({ name: value, … })`: a struct with these fields. */
  named_struct: irregular("scalar", "namedStruct", ["any", "any", "...any"], namedStruct),
  /** A struct whose fields are called `col1`, `col2` and so on. Structs sort by their fields, in order. */
  struct: irregular("scalar", "struct", ["any", "...any"], (values) =>
    struct(
      values.map((_, i) => `col${i + 1}`),
      values,
    ),
  ),
  /** The number of elements in an array or a map; NULL, not -1, when it is NULL. */
  size: scalar(["collection"], "int", "strict", {
    ...LENGTH,
    everywhere: (site) => (operandOf(site, 0).nullable ? `nullif(${site.text}, -1)` : site.text),
  }),
  /** `array_contains(array, x)`: whether an element equals `x`; NULL only if the array or `x` is. */
  array_contains: irregular("scalar", "contains", ["array", "any"], seeking(memberOf, BOOLEAN), {
    hive: (site) => nullWhenNull(site, [0, 1], withTypesKept(site)),
    spark: ({ args: [list, value] }) => `(array_position(${list}, ${value}) > 0)`,
  }),
  /** `map_contains_key(map, key)`: whether the map has this key, even with a NULL value. */
  map_contains_key: irregular("scalar", "containsKey", ["map", "scalar"], seeking(keyOf, BOOLEAN), {
    hive: (site) => {
      const [map, key = ""] = site.args;
      return nullWhenNull(site, [0, 1], withTypesKept({ ...site, args: [`map_keys(${map})`, key] }, "array_contains"));
    },
  }),
  /** The keys of a map. */
  map_keys: scalar(["map"], "keys", "strict", { hive: (site) => nullWhenNull(site, [0], site.text) }),
  /** The values of a map, in the order of its keys. */
  map_values: scalar(["map"], "values", "strict", { hive: (site) => nullWhenNull(site, [0], site.text) }),
  /** The array in ascending order, with NULL first. */
  sort_array: scalar(["array"], "same", "strict", {
    hive: sortingCopy((list) => `if(size(${list}) < 0, NULL, ${list})`),
    hive4: sortingCopy((list) => `array_slice(${list}, 0, size(${list}))`),
  }),
  /** The least element that is not NULL. Hive 4 and Spark. */
  array_min: scalar(["array"], "element", "nullable", NEWER),
  /** The greatest element that is not NULL. Hive 4 and Spark. */
  array_max: scalar(["array"], "element", "nullable", NEWER),
  /** The array without repeats. Hive 4 and Spark. */
  array_distinct: scalar(["array"], "same", "strict", NEWER),
  /** `array_remove(array, x)`: the array without the elements that equal `x`. Hive 4 and Spark. */
  array_remove: irregular("scalar", "remove", ["array", "any"], seeking(memberOf), NEWER),
  /** The elements of either array, without repeats. Hive 4 and Spark. */
  array_union: ofTwoArrays,
  /** The elements of both arrays, without repeats. Hive 4 and Spark. */
  array_intersect: ofTwoArrays,
  /** The elements of the first array that the second lacks, without repeats. Hive 4 and Spark. */
  array_except: ofTwoArrays,
};
