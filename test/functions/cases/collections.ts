import { fn, lit, t } from "typed-hql";
import { suite } from "./suite.js";

const point = t.struct({ x: t.int, label: t.string });

export const collections = suite(
  "collections",
  {
    columns: { a: t.array(t.bigint), m: t.map(t.string, t.int), p: point, n: t.int, s: t.string },
    rows: [
      [[3n, 1n, 3n], new Map([["k", 1]]), { x: 1, label: "one" }, 1, "k"],
      [[2n, null], new Map([["z", null]]), { x: null, label: null }, -1, "z"],
      [[], new Map([["y", 0]]), { x: 0, label: "" }, 5, ""],
    ],
  },
  (v) => ({
    array: fn.array(v.n, 2n, null),
    array_empty: lit([], t.array(t.int)),
    array_empty_text: lit([], t.array(t.string)),
    array_of_structs: lit([{ x: 1, label: null }], t.array(point)),
    array_null: lit(null, t.array(point)),
    array_fallback: fn.coalesce(v.a, lit([], t.array(t.bigint))),
    map: fn.map("a", v.n, "b", 2n),
    map_empty: lit(new Map(), t.map(t.string, t.string)),
    map_null: lit(null, t.map(t.int, t.date)),
    named_struct: fn.named_struct({ n: v.n, inner: v.p }),
    struct: fn.struct(v.s, 1),
    struct_null: lit(null, point),
    struct_field: v.p.field("label"),
    struct_choice: fn.if(v.n.gt(0), v.p, null).field("x"),
    at: v.a.at(v.n),
    at_first: v.a.at(0),
    get: v.m.get(v.s),
    get_literal: v.m.get("k"),
    size: fn.size(v.a),
    size_map: fn.size(v.m),
    array_contains: fn.array_contains(v.a, v.n),
    array_contains_literal: fn.array_contains(v.a, 2),
    map_contains_key: fn.map_contains_key(v.m, v.s),
    map_keys: fn.map_keys(v.m),
    map_values: fn.map_values(v.m),
    sort_array: fn.sort_array(v.a),
    array_min: fn.array_min(v.a),
    array_max: fn.array_max(v.a),
    array_distinct: fn.array_distinct(v.a),
    array_remove: fn.array_remove(v.a, 3),
    array_union: fn.array_union(v.a, fn.array(1n, 9n)),
    array_intersect: fn.array_intersect(v.a, fn.array(3n, 9n)),
    array_except: fn.array_except(v.a, fn.array(1n)),
  }),
);
