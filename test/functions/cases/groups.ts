import { fn, t } from "typed-hql";
import { suite } from "./suite.js";

const columns = {
  g: t.int,
  i: t.int,
  b: t.bigint,
  x: t.double,
  d: t.decimal(6, 2),
  w: t.decimal(38, 2),
  s: t.string,
  p: t.boolean,
};

// Groups of three values, of one, and of two that are equal.
const rows = [
  [1, 1, 10n, 2, "1.10", "1.10", "b", true],
  [1, 4, 9007199254740993n, 3.5, "2.25", "2.25", "a", false],
  [1, 4, -5n, 9, "-0.01", "-0.01", "b", true],
  [2, 7, 0n, -1, "9999.99", "7", "", false],
  [3, 2, 1n, 5, "0", "0", "z", true],
  [3, 2, 1n, 5, "0", "0", "z", true],
];

const varying = ["percentile_approx", "histogram_numeric"];

export const aggregates = suite("aggregates", { columns, rows, kind: "groups", varying }, (v) => ({
  count: fn.count(),
  count_values: fn.count(v.s),
  count_pairs: fn.count(v.s, fn.nullif(v.i, 4)),
  count_arrays: fn.count(fn.if(v.p, fn.array(v.i), null)),
  count_distinct: fn.count(v.i).distinct(),
  sum: fn.sum(v.i),
  sum_bigint: fn.sum(v.b),
  sum_distinct: fn.sum(v.i).distinct(),
  sum_double: fn.sum(v.x),
  sum_decimal: fn.sum(v.d),
  sum_wide: fn.sum(v.w),
  sum_or_zero: fn.coalesce(fn.sum(v.d), 0),
  avg: fn.avg(v.i),
  avg_decimal: fn.avg(v.d),
  avg_wide: fn.avg(v.w),
  min: fn.min(v.s),
  max: fn.max(v.d),
  max_struct: fn.max(fn.struct(v.id, v.s)).field("col2"),
  bool_and: fn.bool_and(v.p),
  bool_or: fn.bool_or(v.p),
  collect_list: fn.sort_array(fn.collect_list(v.s)),
  collect_set: fn.sort_array(fn.collect_set(v.i)),
  approx_count_distinct: fn.approx_count_distinct(v.s),
  percentile: fn.percentile(v.i, 0.25),
  percentile_approx: fn.percentile_approx(v.i, 0.5),
  histogram_numeric: fn.histogram_numeric(v.i, 2),
  stddev_pop: fn.stddev_pop(v.i),
  stddev: fn.stddev(v.x),
  std: fn.std(v.d),
  stddev_samp: fn.stddev_samp(v.i),
  var_pop: fn.var_pop(v.i),
  variance: fn.variance(v.x),
  var_samp: fn.var_samp(v.x),
  covar_pop: fn.covar_pop(v.x, v.i),
  covar_samp: fn.covar_samp(v.x, v.i),
  corr: fn.corr(v.x, v.i),
  regr_count: fn.regr_count(v.x, v.i),
  regr_avgx: fn.regr_avgx(v.x, v.i),
  regr_avgy: fn.regr_avgy(v.x, v.i),
  regr_slope: fn.regr_slope(v.x, v.i),
  regr_intercept: fn.regr_intercept(v.x, v.i),
  regr_r2: fn.regr_r2(v.x, v.i),
  regr_sxx: fn.regr_sxx(v.x, v.i),
  regr_syy: fn.regr_syy(v.x, v.i),
  regr_sxy: fn.regr_sxy(v.x, v.i),
}));

export const windows = suite("windows", { columns, rows }, (v) => {
  const group = { partitionBy: [v.g] };
  const inOrder = { ...group, orderBy: [v.id] };
  const withTies = { ...group, orderBy: [v.i] };
  return {
    row_number: fn.row_number().over(inOrder),
    rank: fn.rank().over(withTies),
    rank_unordered: fn.rank().over(group),
    dense_rank: fn.dense_rank().over(withTies),
    percent_rank: fn.percent_rank().over(withTies),
    cume_dist: fn.cume_dist().over(withTies),
    ntile: fn.ntile(2).over(inOrder),
    lag: fn.lag(v.s).over(inOrder),
    lag_fallback: fn.lag(v.d, 2, 0).over(inOrder),
    lead: fn.lead(v.i, 1, v.b).over(inOrder),
    first_value: fn.first_value(v.s).over(inOrder),
    first_value_ahead: fn.first_value(v.i).over({ ...inOrder, rows: [1, 2] }),
    last_value: fn.last_value(v.b, true).over({ ...inOrder, rows: ["unbounded", "unbounded"] }),
    sum_over: fn.sum(v.b).over(group),
    sum_running: fn.sum(v.i).over({ ...inOrder, rows: ["unbounded", 0] }),
    sum_before: fn.sum(v.d).over({ ...inOrder, rows: [-2, -1] }),
    sum_range: fn.sum(v.i).over({ ...withTies, range: [-1, 0] }),
    count_over: fn.count().over(group),
    count_before: fn.count(v.i).over({ ...inOrder, rows: ["unbounded", -1] }),
    count_distinct_over: fn.count(v.s).distinct().over(group),
    count_distinct_running: fn.count(v.i).distinct().over(inOrder),
    max_ahead: fn.max(v.x).over({ ...inOrder, rows: [1, "unbounded"] }),
    avg_over: fn.avg(v.d).over(group),
    stddev_over: fn.stddev_samp(v.i).over(group),
  };
});
