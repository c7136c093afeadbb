import { fn, from, job, pick, t, when } from "typed-hql";
import { ads, dwd } from "../schema/index.js";

/** A week of sales at five grains, each with its share of the week's revenue. */
export const salesCube = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const week = from(dwd.order_lines.partition({ dt: { from: day.minusDays(6), to: day } }).as("l"));
  const total = week.aggregate(({ l }) => ({ revenue: fn.sum(l.net_amount) }));

  const cube = week
    .groupBy(({ l }) => pick(l, "country", "category_name", "brand"))
    .groupingSets([
      ["country", "category_name", "brand"],
      ["country", "category_name"],
      ["country"],
      ["category_name"],
      [],
    ])
    .aggregate(({ l }, keys) => {
      const byCountry = fn.grouping(keys.country).eq(0);
      const byCategory = fn.grouping(keys.category_name).eq(0);
      return {
        grain: when(fn.grouping(keys.brand).eq(0), "detail")
          .when(byCountry.and(byCategory), "country_category")
          .when(byCountry, "country")
          .when(byCategory, "category")
          .otherwise("total"),
        orders: fn.count(l.order_id).distinct(),
        buyers: fn.count(l.user_id).distinct(),
        revenue: fn.sum(l.net_amount),
      };
    });

  return [
    from(cube.as("grains"))
      .crossJoin(total.as("total"))
      .select(({ grains, total }) => ({
        ...grains,
        revenue_share: fn
          .round(grains.revenue.div(total.revenue), 4)
          .cast(t.decimal(5, 4))
          .assumeNotNull("a share of a total above zero is from 0 to 1"),
      }))
      .insertOverwrite(ads.sales_cube, { dt: day }),
  ];
});
