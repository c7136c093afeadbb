// Random valid queries and jobs. Each has one right answer: limits and ranks follow a total order.

import { combine, exists, fn, from, job, lit, t, when } from "../../../src/index.js";
import { dice } from "./dice.js";
import { other, plain, skewed, targets, tiny, vacant } from "./warehouse.js";

const NAMES = ["k", "j", "v", "s"];

class Generator {
  aliases = 0;
  /** Derived queries so far, to be read again. */
  made = [];

  constructor(seed) {
    this.dice = dice(seed);
  }

  alias() {
    return `t${++this.aliases}`;
  }

  table() {
    const { chance, pick } = this.dice;
    return chance(0.05) ? vacant : pick([plain, plain, other, skewed, skewed, tiny]);
  }

  relation(depth) {
    const { chance, pick } = this.dice;
    if (depth === 0 || chance(depth > 1 ? 0.6 : 0.85)) return this.table();
    if (this.made.length > 0 && chance(0.5)) return pick(this.made);
    const query = this.query(depth - 1);
    this.made.push(query);
    return query;
  }

  key(rows) {
    return this.dice.pick(rows)[this.dice.pick(["k", "k", "j"])];
  }

  number(rows) {
    const { chance, either, pick, below } = this.dice;
    if (chance(0.75)) return this.key(rows);
    return either(
      () => fn.coalesce(this.key(rows), below(3)),
      () => this.key(rows).add(1),
      () => when(pick(rows).s.isNull(), 1).otherwise(this.key(rows)),
    );
  }

  predicate(rows) {
    const { either, pick, below } = this.dice;
    return either(
      () => this.number(rows)[pick(["gt", "lte", "ne", "gte"])](below(3)),
      () => pick(rows)[pick(NAMES)][pick(["isNull", "isNotNull", "isNotNull"])](),
      () => pick(rows).v.gte(below(2)),
      () => pick(rows).s.in(["a", "", "ab"]),
      () => this.key(rows).lte(this.number(rows)),
      () => this.key(rows).isNull().or(this.predicate(rows)),
    );
  }

  /** The rows of a subquery, perhaps tied to the outer rows by a key, by something else, or by both. */
  inner(outer) {
    const { chance, pick } = this.dice;
    const alias = this.alias();
    let query = from(this.relation(chance(0.2) ? 1 : 0).as(alias));
    if (chance(0.4)) query = query.where((scope) => this.predicate([scope[alias]]));
    if (chance(0.6)) query = query.where((scope) => this.key([scope[alias]]).eq(this.key(outer)));
    if (chance(0.25)) query = query.where((scope) => scope[alias].j[pick(["ne", "lt"])](this.key(outer)));
    return [query, alias];
  }

  scalar(outer) {
    const [query, alias] = this.inner(outer);
    const measure = (row) =>
      this.dice.either(
        fn.count,
        () => fn.max(row.j),
        () => fn.count(row.k).add(1),
      );
    return query.aggregate((scope) => ({ x: measure(scope[alias]) })).scalar();
  }

  question(outer) {
    const { either, chance } = this.dice;
    const asked = either(
      () => exists(this.inner(outer)[0]),
      () => {
        const [query, alias] = this.inner(outer);
        return this.number(outer).in(query.select((scope) => ({ x: this.key([scope[alias]]) })));
      },
      () => this.number(outer).lt(this.scalar(outer)),
    );
    const signed = chance(0.45) ? asked.not() : asked;
    return chance(0.25) ? signed.or(this.predicate(outer)) : signed;
  }

  joined({ query, aliases }, depth) {
    const { chance, pick, either } = this.dice;
    const relation = this.relation(depth);
    const alias = this.alias();
    const source = relation.as(alias);
    const kind = pick([
      "join",
      "join",
      "join",
      "leftJoin",
      "leftJoin",
      "rightJoin",
      "fullJoin",
      "semiJoin",
      "antiJoin",
    ]);
    if (chance(0.04)) {
      return { query: query.crossJoin(source, "a test", { reducers: 3 }), aliases: [...aliases, alias] };
    }
    const on = (scope) => {
      const [before, own] = [aliases.map((each) => scope[each]), [scope[alias]]];
      const key = (chance(0.85) ? this.key(before) : this.number(before))[chance(0.1) ? "eqNullSafe" : "eq"](
        this.key(own),
      );
      const keyed = chance(0.1) ? key.and(pick(before).s.eq(own[0].s)) : key;
      return chance(0.3) ? keyed.and(this.predicate(chance(0.6) || kind === "semiJoin" ? own : before)) : keyed;
    };
    const takesTactic = kind !== "rightJoin" && kind !== "fullJoin" && chance(0.2);
    const options = takesTactic
      ? either(
          () => ({ hotKeys: pick([[1], [null], [2, null]]) }),
          () => ({ reduceByKeys: true }),
          () => ({ slices: 2 }),
        )
      : undefined;
    const method = kind === "join" && relation === tiny ? "mapJoin" : kind;
    const adds = kind !== "semiJoin" && kind !== "antiJoin";
    return { query: query[method](source, on, options), aliases: adds ? [...aliases, alias] : aliases };
  }

  /** A FROM clause with its joins and filters, and the aliases in scope. */
  input(depth) {
    const { chance, pick } = this.dice;
    const alias = this.alias();
    let input = { query: from(this.relation(depth).as(alias)), aliases: [alias] };
    const filter = (make) => {
      const { query, aliases } = input;
      input = { aliases, query: query.where((scope) => make(aliases.map((each) => scope[each]))) };
    };
    for (let joins = pick(depth > 1 ? [0, 0, 1, 1, 1, 2, 2] : [0, 0, 0, 1]); joins > 0; joins--) {
      if (chance(0.12)) filter((rows) => (chance(0.8) ? this.predicate(rows) : this.question(rows)));
      input = this.joined(input, depth);
    }
    if (chance(0.6)) filter((rows) => this.predicate(rows));
    if (chance(depth > 1 ? 0.25 : 0.05)) filter((rows) => this.question(rows));
    return input;
  }

  measure(rows, distinct) {
    const { either, pick } = this.dice;
    return either(
      () => fn.count(),
      () => fn.sum(pick(rows).v),
      () => fn.count(pick(rows).s),
      () => fn.min(pick(rows).v),
      () => (distinct === undefined ? fn.sum(this.key(rows)) : fn.count(distinct).distinct()),
      () => (distinct === undefined ? fn.count(this.key(rows)) : fn.sum(distinct).distinct()),
    );
  }

  aggregated({ query, aliases }, shape, mayAsk) {
    const { chance, pick, below } = this.dice;
    const rowsOf = (scope) => aliases.map((each) => scope[each]);
    const measures = (scope) => {
      const rows = rowsOf(scope);
      const distinct = shape.distinct ? this.key(rows) : undefined;
      return { j: this.measure(rows, distinct).cast(t.int), v: this.measure(rows, distinct), s: fn.max(pick(rows).s) };
    };
    const grouped = shape.key && query.groupBy((scope) => ({ k: pick(rowsOf(scope))[shape.key] }));
    const result = grouped
      ? (shape.rollup ? grouped.rollup() : grouped).aggregate(measures)
      : query.aggregate((scope) => ({ k: lit(below(3)), ...measures(scope) }));
    if (mayAsk && chance(0.08)) return result.having((row) => row.v.gte(this.scalar([{ k: lit(1), j: lit(2) }])));
    return chance(0.2) ? result.having((row) => this.predicate([row])) : result;
  }

  selected({ query, aliases }, mayAsk) {
    const { chance, pick, either } = this.dice;
    const result = query.select((scope) => {
      const rows = aliases.map((each) => scope[each]);
      const window = () => ({ partitionBy: [this.key(rows)], orderBy: [pick(rows).v.desc()] });
      let j = this.number(rows);
      if (mayAsk && chance(0.15))
        j = either(
          () => fn.rank().over(window()),
          () => fn.max(this.key(rows)).over(window()),
        );
      else if (mayAsk && chance(0.1))
        j = either(
          () => this.scalar(rows),
          () => this.question(rows),
        ).cast(t.int);
      return { k: this.key(rows), j, v: pick(rows).v, s: pick(rows).s };
    });
    return chance(0.15) ? result.distinct() : result;
  }

  output(input, mayAsk = true) {
    const { chance, pick } = this.dice;
    if (chance(0.6)) return this.selected(input, mayAsk);
    return this.aggregated(
      input,
      { key: pick(["k", "k", "j", undefined]), distinct: chance(0.5), rollup: chance(0.1) },
      mayAsk,
    );
  }

  /** Reads one table under a new alias, with or without a filter. */
  slice(table) {
    const alias = this.alias();
    const query = from(table.as(alias));
    return {
      aliases: [alias],
      query: this.dice.chance(0.8) ? query.where((scope) => this.predicate([scope[alias]])) : query,
    };
  }

  /** Inner joins that gain from another order. */
  star() {
    const { pick, times } = this.dice;
    const first = this.alias();
    const input = { query: from(plain.as(first)), aliases: [first] };
    times(2, 3, () => {
      const [table, alias, earlier] = [pick([plain, other, tiny]), this.alias(), pick([first, ...input.aliases])];
      const on = (scope) => this.key([scope[earlier]]).eq(scope[alias].k);
      input.query = input.query[table === tiny ? "mapJoin" : pick(["join", "join", "join", "leftJoin"])](
        table.as(alias),
        on,
      );
      input.aliases.push(alias);
    });
    return input;
  }

  unlimited(depth) {
    const { chance, pick, times } = this.dice;
    if (chance(0.08)) {
      const [table, key] = [this.table(), pick(["k", undefined])];
      const branches = times(2, 3, () => this.aggregated(this.slice(table), { key, distinct: chance(0.1) }, false));
      return branches.reduce((all, each) => all.unionAll(each));
    }
    if (chance(0.03)) {
      const [a, b] = times(2, 2, () => this.selected(this.slice(this.table()), false));
      return combine({ a, b })
        .groupBy("k")
        .aggregate(({ a, b }) => ({ j: fn.max(a.j), v: this.measure([b], b.j), s: fn.min(a.s) }));
    }
    const query = this.output(depth > 1 && chance(0.08) ? this.star() : this.input(depth));
    return chance(0.12)
      ? query[pick(["unionAll", "unionAll", "unionAll", "union"])](this.output(this.input(0)))
      : query;
  }

  query(depth) {
    const { chance, below } = this.dice;
    const query = this.unlimited(depth);
    return chance(0.12) ? query.orderBy((row) => NAMES.map((name) => row[name])).limit(1 + below(5)) : query;
  }

  /** Joins one grouping with itself. */
  againstItself(input) {
    const totals = this.aggregated(input, { key: "k", distinct: false }, false);
    const query = from(totals.as("a")).leftJoin(totals.as("b"), ({ a, b }) => a.j.eq(b.k));
    return this.selected({ query, aliases: ["a", "b"] }, false);
  }

  /** Inserts that mostly share their input, and now and then read or write what another writes. */
  inserts() {
    const { chance, pick, times } = this.dice;
    const table = pick([plain, skewed, targets[0]]);
    const alias = this.alias();
    const start = { query: from(table.as(alias)), aliases: [alias] };
    const shared = chance(0.25)
      ? { ...start, query: start.query.semiJoin(tiny, (scope) => scope[alias].k.eq(scope.tiny.k)) }
      : undefined;
    return times(2, 4, (i) => {
      const read = shared || chance(0.8) ? table : pick(targets);
      const input = shared ?? this.slice(read);
      const free = targets.filter((each) => each !== read);
      const target = chance(0.7) ? free[i % free.length] : pick(free);
      return (chance(0.1) ? this.againstItself(input) : this.output(input, false))[
        chance(0.75) ? "insertOverwrite" : "insertInto"
      ](target);
    });
  }
}

export function randomQuery(seed) {
  return new Generator(seed).query(2);
}

export function randomJob(seed) {
  return job({}, () => new Generator(seed).inserts());
}
