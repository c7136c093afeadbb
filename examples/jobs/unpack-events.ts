import { fn, from, job, t } from "typed-hql";
import { dwd, dws } from "../schema/index.js";
import { eventsOn } from "./events.js";

/** The shop's events of one day, with their array, their map and their JSON each turned into rows. */
export const unpackEvents = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => {
  const events = from(eventsOn(day).partition({ site: "shop" }).as("e"));

  const impressions = events
    .where(({ e }) => e.event_type.eq("search"))
    .lateralViewOuter("shown", ({ e }) => fn.posexplode(e.shown_skus))
    .select(({ e, shown }) => ({ event_id: e.event_id, slot: shown.pos.add(1), sku_id: shown.val }));

  const campaignParams = events
    .lateralView("param", ({ e }) => fn.explode(e.params))
    .whereNotNull(({ param }) => [param.key, param.value])
    .where(({ param }) => param.key.startsWith("cmp_"))
    .groupBy(({ param }) => ({ param_key: param.key, param_value: param.value }))
    .aggregate(() => ({ events: fn.count() }));

  // Hive cannot explode a JSON array. Items hold only numbers, so the text can be cut after each closing brace.
  const cartItems = events
    .where(({ e }) => e.event_type.eq("cart"))
    .lateralView("item", ({ e }) => {
      const items = fn.regexp_extract(fn.get_json_object(e.payload, "$.items"), "^\\[(.+)\\]$", 1);
      return fn.posexplode(fn.split(items, "(?<=\\}),"));
    })
    .where(({ item }) => item.val.ne(""))
    .select(({ e, item }) => ({
      event_id: e.event_id,
      item_no: item.pos.add(1),
      sku_id: fn.get_json_object(item.val, "$.sku").cast(t.bigint).assumeNotNull("every item has a whole sku"),
      qty: fn.get_json_object(item.val, "$.qty").cast(t.int).assumeNotNull("every item has a whole qty"),
      coupon: fn.get_json_object(e.payload, "$.coupon"),
    }));

  return [
    impressions.insertOverwrite(dwd.impressions, { dt: day }),
    campaignParams.insertOverwrite(dws.campaign_params, { dt: day }),
    cartItems.insertOverwrite(dwd.cart_items, { dt: day }),
  ];
});
