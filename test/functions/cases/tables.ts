import { fn, t, table } from "typed-hql";

export const sources = table("cases.sources", {
  columns: {
    id: t.int.notNull(),
    list: t.array(t.bigint),
    pairs: t.map(t.string, t.int),
    points: t.array(t.struct({ x: t.int, label: t.string })),
    json: t.string,
    url: t.string,
  },
});

/** Each table function, and the rows that it gives beside the `id` of the row they came from. */
export const TABLE_CASES = {
  explode: { call: (s) => fn.explode(s.list), gives: ["1 7", "1 NULL"] },
  explode_map: { call: (s) => fn.explode(s.pairs), gives: ['1 "k" 1'] },
  posexplode: { call: (s) => fn.posexplode(s.list), gives: ["1 0 7", "1 1 NULL"] },
  inline: { call: (s) => fn.inline(s.points), gives: ['1 1 "one"'] },
  json_tuple: { call: (s) => fn.json_tuple(s.json, "b", "a"), gives: ['1 "x" "1"', "2 NULL NULL"] },
  parse_url_tuple: {
    call: (s) => fn.parse_url_tuple(s.url, "HOST", "QUERY:q"),
    gives: ['1 "shop.example" "z"', "2 NULL NULL"],
  },
  stack: {
    call: (s) => fn.stack(["id", s.id], ["first", s.list.at(0)]),
    gives: ['1 "first" 7', '1 "id" 1', '2 "first" NULL', '2 "id" 2'],
  },
};
