import { grouping } from "../../plan/calls.js";
import { type Expression, MOST_ROWS } from "../../plan/expression.js";
import { BIGINT, MAX_DECIMAL_PRECISION } from "../../schema/hive-type.js";
import { aggregate, irregular, type Quirks, type Site } from "../entry.js";
import { asDeclared, EVERY_HIVE, operandOf, renamed } from "../spellings.js";

const ofPairs = aggregate(["number", "number"], "double", "nullable");
const deviation = aggregate(["number"], "double", "empty", { spark: "stddev_pop" });

/** Hive 2 gives 0 for the spread of a sample of one. */
const NEEDS_TWO: Quirks = { hive2: (site) => `if(${renamed(site, "count")} > 1, ${site.text}, NULL)` };

/** Past 38 digits Spark keeps the places and loses whole digits, where Hive does the reverse. */
function averageOnSpark(site: Site): string {
  const { type } = operandOf(site, 0);
  if (type.kind !== "decimal" || type.precision + 4 <= MAX_DECIMAL_PRECISION) return site.text;
  return asDeclared({ ...site, text: `try_divide(${renamed(site, "sum")}, ${renamed(site, "count")})` });
}

export const AGGREGATES = {
  /** `count()` counts rows, and `count(x)` those where `x` is not NULL. Add `.distinct()` to count different values. */
  count: irregular("aggregate", "count", ["...any"], (args) => ({ args, type: BIGINT, nullable: false }), {
    bounds: [0, MOST_ROWS],
  }),
  /** The total of the values that are not NULL. Whole numbers give a bigint, and a decimal gains ten digits. */
  sum: aggregate(["number"], "sum", "empty"),
  /** The mean of the values that are not NULL: a double, or a decimal with four more places. */
  avg: aggregate(["number"], "average", "empty", { spark: averageOnSpark }),
  /** The least value that is not NULL. */
  min: aggregate(["any"], "same", "empty"),
  /** The greatest value that is not NULL. */
  max: aggregate(["any"], "same", "empty"),
  /** Whether the condition holds in every row where it is not NULL. */
  bool_and: aggregate(["boolean"], "boolean", "empty", { hive: "min" }),
  /** Whether the condition holds in any row. */
  bool_or: aggregate(["boolean"], "boolean", "empty", { hive: "max" }),
  /** The values that are not NULL, as an array in no fixed order. */
  collect_list: aggregate(["any"], "list", "never"),
  /** The different values that are not NULL, as an array in no fixed order. */
  collect_set: aggregate(["any"], "list", "never"),
  /** An estimate of the number of different values. Spark only. */
  approx_count_distinct: aggregate(["scalar"], "bigint", "never", {
    lacking: [EVERY_HIVE, "Use fn.count(x).distinct()."],
  }),
  /** `percentile(x, 0.5)`: the exact percentile of whole numbers, interpolated. */
  percentile: aggregate(["integer", "fraction"], "double", "empty"),
  /** `percentile_approx(x, 0.5, accuracy?)`: an estimate of a percentile, which each engine makes in its own way. */
  percentile_approx: aggregate(["double", "fraction", "positive?"], "double", "empty"),
  /** `histogram_numeric(x, bins)`: an approximate histogram, as the centre `x` and the height `y` of each bin. */
  histogram_numeric: aggregate(["double", "positive"], "histogram", "empty"),
  /** The standard deviation of a population. */
  stddev_pop: aggregate(["number"], "double", "empty"),
  /** The standard deviation of a population, as on Hive, on every dialect. */
  stddev: deviation,
  /** The standard deviation of a population, as on Hive, on every dialect. */
  std: deviation,
  /** The standard deviation of a sample; NULL for fewer than two values. */
  stddev_samp: aggregate(["number"], "double", "nullable", NEEDS_TWO),
  /** The variance of a population. */
  var_pop: aggregate(["number"], "double", "empty"),
  /** The variance of a population, as on Hive, on every dialect. */
  variance: aggregate(["number"], "double", "empty", { spark: "var_pop" }),
  /** The variance of a sample; NULL for fewer than two values. */
  var_samp: aggregate(["number"], "double", "nullable", NEEDS_TWO),
  /** The covariance of a population of pairs. */
  covar_pop: aggregate(["number", "number"], "double", "empty"),
  /** The covariance of a sample of pairs; NULL for fewer than two. */
  covar_samp: aggregate(["number", "number"], "double", "nullable", {
    hive2: (site) => `if(${renamed(site, "regr_count")} > 1, ${site.text}, NULL)`,
  }),
  /** Pearson's correlation of two numbers; NULL if either never varies. */
  corr: aggregate(["number", "number"], "double", "nullable", {
    // Spark's own divides by zero when one of the two is constant.
    spark: (site) =>
      `(signum(${renamed(site, "covar_pop")}) * sqrt(if(${renamed(site, "regr_sxx")} * ` +
      `${renamed(site, "regr_syy")} > 0, ${renamed(site, "regr_r2")}, NULL)))`,
  }),
  /** `regr_count(y, x)`: the number of pairs in which neither is NULL. */
  regr_count: aggregate(["number", "number"], "bigint", "never"),
  /** `regr_avgx(y, x)`: the mean of `x` over the pairs in which neither is NULL. */
  regr_avgx: aggregate(["double", "double"], "double", "empty"),
  /** `regr_avgy(y, x)`: the mean of `y` over the pairs in which neither is NULL. */
  regr_avgy: aggregate(["double", "double"], "double", "empty"),
  /** `regr_slope(y, x)`: the slope of the least-squares line. */
  regr_slope: ofPairs,
  /** `regr_intercept(y, x)`: where the least-squares line meets the y axis. */
  regr_intercept: ofPairs,
  /** `regr_r2(y, x)`: the share of the variance that the least-squares line explains. */
  regr_r2: ofPairs,
  /** `regr_sxx(y, x)`: the sum of the squared deviations of `x`. */
  regr_sxx: ofPairs,
  /** `regr_syy(y, x)`: the sum of the squared deviations of `y`. */
  regr_syy: ofPairs,
  /** `regr_sxy(y, x)`: the sum of the products of the deviations. */
  regr_sxy: ofPairs,
  /** 1 in the rows of a rollup, cube or grouping set that leave this key out, else 0. */
  grouping: irregular("aggregate", "grouping", ["any"], ([key]) => grouping(key as Expression)),
};
