import { compile, fn, from, job, lit, t, table, udf, when } from "typed-hql";
import { describe, expect, test } from "vitest";
import { resolveFunction } from "../../src/functions/resolve.js";
import { has, Trait } from "../../src/plan/expression.js";
import { inferredLiteral } from "../../src/plan/literal.js";

const items = table("shop.items", {
  columns: { id: t.bigint.notNull(), qty: t.int, tiny: t.tinyint, name: t.string, tags: t.array(t.string), at: t.date },
});
const source = from(items.as("i"));
const selecting = (value) => source.select(({ i }) => ({ x: value(i) }));
const textOf = (value, options) => /^SELECT (.*) AS x$/m.exec(selecting(value).toHql(options))?.[1];

describe("a call is refused with its place and cause", () => {
  test.each([
    [(i) => fn.lower(i.id), "Argument 1 of lower must be text, but is i.id (bigint)"],
    [(i) => fn.substr(i.name), "substr takes 2 to 3 arguments, but got 1"],
    [(i) => fn.lower(i.name, i.name), "lower takes 1 argument, but got 2"],
    [(i) => fn.lower(i.nmae), "is undefined. Check the spelling"],
    [(i) => fn.coalesce(i.id, i.name), "coalesce mixes bigint with i.name (string)"],
    [(i) => fn.round(i.id, i.qty), "Argument 2 of round must be a whole number from -38 to 38, written in the query"],
    [(i) => fn.lpad(i.name, 3, ""), "Argument 3 of lpad must be text of one character or more"],
    [(i) => fn.trunc(i.at, "WEEK"), "must be one of MM, MON"],
    [() => fn.date_add("20310301", 1), '"20310301" is not a valid date'],
    [(i) => fn.date_format(i.at, "YYYY-MM-dd"), "wrong around New Year: write yyyy"],
    [(i) => fn.date_format(i.at, "yyyy-MM-DD"), "write dd for the day of the month"],
    [(i) => fn.array_contains(i.tags, i.id), "cannot look for i.id (bigint) in i.tags"],
    [() => fn.array(), "An empty array needs a type"],
    [() => fn.map("a", 1, "b"), "keys and values in turn"],
    [() => fn.map("a", 1, "a", 2), "keys must be different"],
    [() => fn.named_struct({ a: 1, A: 2 }), "has the field A twice"],
    [() => fn.named_struct({ b: 1, 2: 2 }), "moves the key 2 to the front"],
    [() => fn.stack(["a", 1], ["b"]), "all of one length"],
    [() => fn.row_number(), "row_number needs .over"],
    [(i) => fn.rank().over({ orderBy: [i.id], rows: [-1, 0] }), "rank takes no frame"],
  ])("%s", (value, message) => {
    expect(() => selecting(value)).toThrow(message);
  });

  test("on a dialect that lacks it", () => {
    expect(() => textOf((i) => fn.hash(i.id), { dialect: "spark" })).toThrow(
      /^unsupported: The function hash is not available on spark\..*fn\.crc32/,
    );
    expect(() => textOf(() => lit(new Map(), t.map(t.int, t.int)))).toThrow("An empty map<int,int> is not available");
  });

  test("when nesting multiplies its text", () => {
    const nested = (i) => Array.from({ length: 40 }).reduce((n) => n.cast(t.int).cast(t.double).mul(2), i.id);
    expect(() => textOf(nested)).toThrow("Compute its parts in a subquery");
  });
});

test("names resolve in any letter case, and only the catalogue's do", () => {
  expect(resolveFunction("UPPER", [inferredLiteral("a")]).callee.name).toBe("upper");
  expect(() => resolveFunction("constructor", [])).toThrow('There is no built-in function "constructor"');
});

test("the clock and chance are marked", () => {
  const marks = ({ node }) => [has(node, Trait.volatile), node.callee.clock === true];
  for (const clock of [fn.current_date(), fn.current_timestamp(), fn.unix_timestamp()]) {
    expect(marks(clock)).toEqual([true, true]);
  }
  for (const chance of [fn.rand(), fn.uuid()]) expect(marks(chance)).toEqual([true, false]);
  expect(marks(fn.unix_timestamp(lit("2031-03-01", t.date)))).toEqual([false, false]);
});

test("a query can be used twice if it reads the clock, but not if it draws numbers", () => {
  const twice = (query) =>
    from(query.as("a"))
      .join(query.as("b"), ({ a, b }) => a.x.eq(b.x))
      .select(({ a }) => ({ x: a.x }));
  expect(twice(selecting(() => fn.current_date())).toHql()).toContain("current_date()");
  expect(() => twice(selecting(() => fn.rand())).toHql()).toThrow("is used twice");
});

describe("the overflow check", () => {
  test("stands once, at the root of a tree", () => {
    expect(textOf((i) => i.qty.mul(2).add(i.qty.mul(3)))).toBe(
      "coalesce(assert_true(i.qty * 2 + i.qty * 3 <=> CAST(i.qty AS bigint) * 2 + CAST(i.qty AS bigint) * 3), " +
        "i.qty * 2 + i.qty * 3)",
    );
  });

  test.each([
    (i) => fn.length(i.name).add(1),
    (i) => fn.size(i.tags).sub(1),
    (i) => fn.year(i.at).mul(10000).add(fn.month(i.at).mul(100)),
    (i) => i.tiny.mul(1000),
    (i) => i.qty.cast(t.bigint).mul(i.qty),
    (i) => i.id.mod(10).add(1),
    (i) =>
      fn
        .row_number()
        .over({ orderBy: [i.id] })
        .sub(1),
    (i) =>
      fn
        .count()
        .over({ partitionBy: [i.id] })
        .mul(100),
    (i) => fn.sum(i.qty).over({}),
    (i) =>
      fn
        .sum(when(i.qty.gt(0), 1n).otherwise(0n))
        .over({})
        .add(1),
  ])("is left out of %s", (value) => {
    expect(textOf(value)).not.toMatch(/assert_true|enforce_constraint/);
  });

  test("is left out for counts and positions that come through a subquery or a lateral view", () => {
    const counted = source
      .lateralView("p", ({ i }) => fn.posexplode(i.tags))
      .groupBy(({ p }) => ({ slot: p.pos.add(1) }))
      .aggregate(() => ({ n: fn.count() }));
    const query = from(counted.unionAll(counted).as("c")).aggregate(({ c }) => ({ total: fn.sum(c.n).add(1) }));
    expect(query.toHql()).not.toMatch(/assert_true|enforce_constraint/);
  });

  test("lets Hive 3 and 4 go on vectorizing a scan", () => {
    const query = source.aggregate(({ i }) => ({ most: fn.max(i.qty.mul(2)) }));
    expect(query.toHql()).toContain(
      "max(if(enforce_constraint(nvl(CAST(i.qty AS bigint) * 2 BETWEEN -2147483648 AND 2147483647, true)), i.qty * 2, NULL))",
    );
    expect(query.toHql({ dialect: "hive2" })).toContain("assert_true");
  });

  test("is not needed on Spark, and can be switched off", () => {
    expect(textOf((i) => i.id.add(1), { dialect: "spark" })).toBe("i.id + 1");
    expect(textOf((i) => i.id.add(1), { overflow: "wrap" })).toBe("i.id + 1");
    expect(() => textOf((i) => i.id, { overflow: false })).toThrow('overflow must be "fail" or "wrap"');
  });
});

describe("a user's function", () => {
  const declaration = { class: "com.example.Slug", jars: ["hdfs:///lib/a.jar"], args: [t.bigint], returns: t.string };

  test("is registered once, and gets its operands in the declared types", () => {
    const slug = udf("slug", declaration);
    const { statements } = compile(source.select(({ i }) => ({ a: slug(i.qty), b: slug(7) })));
    expect(statements.map(({ hql }) => hql)).toEqual([
      "ADD JAR hdfs:///lib/a.jar",
      "CREATE TEMPORARY FUNCTION slug AS 'com.example.Slug'",
      "SELECT\n  slug(CAST(i.qty AS bigint)) AS a,\n  slug(7L) AS b\nFROM shop.items AS i",
    ]);
  });

  test("takes its jar from a parameter", () => {
    const slugs = table("shop.slugs", { columns: { x: t.string } });
    const fill = job({ jar: t.string }, ({ jar }) => [
      selecting((i) => udf("slug", { ...declaration, jars: [jar] })(i.id)).insertOverwrite(slugs),
    ]);
    expect(fill.toHql({ params: { jar: "/lib/b.jar" } })).toContain("ADD JAR /lib/b.jar;");
  });

  test("needs no registration if it is permanent", () => {
    expect(textOf((i) => udf("lib.slug", { args: [t.bigint], returns: t.string })(i.id))).toBe("lib.slug(i.id)");
  });

  test.each([
    [() => udf("slug(1); --", declaration), "must be a letter and then letters"],
    [() => udf("Lower", declaration), "that no built-in has"],
    [() => udf("slug", { ...declaration, class: "a'b" }), "is not a Java class name"],
    [() => udf("slug", { ...declaration, jars: ["a.jar; DROP TABLE t"] }), "no space, quote or semicolon"],
    [() => udf("slug", { ...declaration, class: undefined }), "lists jars but no class"],
    [() => udf("slug", { ...declaration, returns: "string" }), "The result of slug needs a type"],
    [() => selecting((i) => udf("slug", declaration)(i.name)), "Argument 1 of slug must fit bigint"],
    [() => selecting((i) => udf("s", { ...declaration, args: [t.int.notNull()] })(i.qty)), "must never be NULL"],
  ])("is refused: %s", (attempt, message) => {
    expect(attempt).toThrow(message);
  });
});
