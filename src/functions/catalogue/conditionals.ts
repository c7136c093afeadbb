import { isConstant } from "../../plan/constants.js";
import { anyNullable, type Expression } from "../../plan/expression.js";
import { expectComparable, unifiedType, widen } from "../../plan/operators.js";
import { irregular, type Resolved, type Site, scalar } from "../entry.js";
import { withTypesKept } from "../spellings.js";

/** The operands in the one type that holds them all, so that no engine converts them in its own way. */
export function united(operands: readonly Expression[], name: string): Resolved {
  const type = unifiedType(operands, name);
  return { args: operands.map((operand) => widen(operand, type)), type, nullable: anyNullable(operands) };
}

function firstPresent(operands: readonly Expression[], name: string): Resolved {
  return { ...united(operands, name), nullable: operands.every((operand) => operand.nullable) };
}

function choice([condition, ...results]: readonly Expression[], name: string): Resolved {
  const { args, type, nullable } = united(results, name);
  return { args: [condition as Expression, ...args], type, nullable };
}

function nullIfEqual(args: readonly Expression[]): Resolved {
  const [value, unwanted] = args as [Expression, Expression];
  expectComparable(value, unwanted, true);
  return { args, type: value.type, nullable: true };
}

/** Spark skips NULL operands. Sorting puts NULL at the wanted end, and names each operand only once. */
function extreme(pick: (list: string) => string): (site: Site) => string {
  return ({ text, args, call }) => (call.nullable ? pick(`array(${args.join(", ")})`) : text);
}

export const CONDITIONALS = {
  /** `if(condition, a, b)`: `a` when the condition is true, and `b` when it is false or NULL. */
  if: irregular("scalar", "if", ["boolean", "any", "any"], choice, {
    hive: (site) => (site.call.args.slice(1).every(isConstant) ? withTypesKept(site) : site.text),
  }),
  /** The first operand that is not NULL. */
  coalesce: irregular("scalar", "coalesce", ["any", "any", "...any"], firstPresent),
  /** `nvl(x, fallback)`: `x`, or the fallback when `x` is NULL. */
  nvl: irregular("scalar", "nvl", ["any", "any"], firstPresent),
  /** `nullif(x, unwanted)`: `x`, or NULL when it equals the unwanted value. */
  nullif: irregular("scalar", "nullif", ["scalar", "scalar"], nullIfEqual, {
    // Hive's own takes only two operands of one type.
    hive: ({ text, args: [value, unwanted], call }) =>
      call.args[1]?.type.kind === call.type.kind && call.type.kind !== "decimal"
        ? text
        : `if((${value}) = (${unwanted}), NULL, ${value})`,
  }),
  /** The greatest operand; NULL if any is NULL. */
  greatest: irregular("scalar", "extreme", ["scalar", "scalar", "...scalar"], united, {
    spark: extreme((list) => `element_at(array_sort(${list}), -1)`),
  }),
  /** The least operand; NULL if any is NULL. */
  least: irregular("scalar", "extreme", ["scalar", "scalar", "...scalar"], united, {
    spark: extreme((list) => `sort_array(${list})[0]`),
  }),
  /** Fails the query unless the condition is true. Its value is NULL. */
  assert_true: scalar(["boolean"], "void", "nullable", { volatile: true }),
};
