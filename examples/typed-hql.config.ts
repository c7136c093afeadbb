import { defineConfig } from "typed-hql";

export default defineConfig({
  ddl: ["ddl"],
  out: "schema",
  jobs: ["jobs"],
  // NOT NULL is stated here because Hive 2.3 has no such constraint.
  tables: {
    "*.*": { days: { dt: "yyyy-MM-dd" } },
    "raw.order_lines": {
      key: ["line_id", "load_seq"],
      notNull: ["line_id", "load_seq", "order_id", "sku_id", "qty", "unit_price", "status", "ordered_at"],
    },
    "raw.payments": { key: ["payment_id"], notNull: ["payment_id", "order_id", "amount", "succeeded"] },
    "raw.refunds": { key: ["refund_id"], notNull: ["refund_id", "line_id", "amount"] },
    "raw.sku_changes": { size: "small", key: ["change_seq"], notNull: ["change_seq", "sku_id", "op"] },
    "raw.user_changes": {
      key: ["change_seq"],
      notNull: ["change_seq", "user_id", "op", "signup_date"],
      days: { signup_date: "yyyy-MM-dd" },
    },
    "raw.web_events": {
      key: ["event_id"],
      notNull: ["event_id", "visitor_id", "event_type", "ts", "url", "status_code"],
      requirePartition: ["year", "month", "day"],
      hotKeys: { user_id: [null, 1] },
    },
    "raw.legacy_lines": { key: ["line_id"], notNull: ["line_id", "sku_id", "amount_cents"] },
    "dim.region": { size: "small", key: ["region_id"], notNull: ["region_id", "region_name"] },
    "dim.category": { size: "small", key: ["category_id"], notNull: ["category_id", "category_name"] },
    "dim.blocked_visitors": { size: "small", notNull: ["reason"] },
    "dim.user_segments": { key: ["user_id"], notNull: ["user_id", "segment"], days: { snapshot: "yyyy-MM-dd" } },
    "dim.sku_snapshot": {
      size: "small",
      key: ["sku_id"],
      notNull: ["sku_id", "first_seen", "last_changed"],
      days: { first_seen: "yyyy-MM-dd", last_changed: "yyyy-MM-dd" },
    },
    "dim.user_history": {
      key: ["user_id"],
      notNull: ["user_id", "signup_date", "start_date"],
      days: { signup_date: "yyyy-MM-dd", start_date: "yyyy-MM-dd", end_date: "yyyy-MM-dd" },
    },
    "dwd.order_lines": {
      key: ["line_id"],
      notNull: ["line_id", "order_id", "sku_id", "category_name", "region_name", "qty", "net_amount", "ordered_at"],
    },
    "dwd.page_views": { key: ["event_id"], notNull: ["event_id", "site", "visitor_id", "url", "os", "ts"] },
    "dwd.searches": { key: ["event_id"], notNull: ["event_id", "visitor_id", "term", "result_count"] },
    "dwd.sessions": {
      key: ["visitor_id", "session_no"],
      notNull: ["visitor_id", "session_no", "start_ts", "end_ts", "events", "entry_url", "exit_url"],
    },
    "dwd.impressions": { key: ["event_id", "slot"], notNull: ["event_id"] },
    "dwd.cart_items": { key: ["event_id", "item_no"], notNull: ["event_id", "item_no", "sku_id", "qty"] },
    "dwd.order_archive": { key: ["line_id"], notNull: ["line_id", "sku_id", "amount"] },
    "dwd.legacy_rejects": { size: "small", key: ["line_id"], notNull: ["line_id", "export_batch"] },
    "dws.error_counts": {
      size: "small",
      key: ["site", "status_code"],
      notNull: ["site", "status_code", "events", "visitors"],
    },
    "dws.user_metrics": {
      key: ["user_id"],
      notNull: ["user_id", "orders_1d", "orders_30d", "spend_30d", "paid_30d", "refunded_30d"],
      days: { last_order_date: "yyyy-MM-dd" },
    },
    "dws.campaign_params": {
      size: "small",
      key: ["param_key", "param_value"],
      notNull: ["param_key", "param_value", "events"],
    },
    "ads.funnel": { size: "small", key: ["step_no"], notNull: ["step_no", "step", "visitors"] },
    "ads.retention": {
      size: "small",
      key: ["report_date", "cohort_date"],
      notNull: ["report_date", "cohort_date", "age_days", "cohort_size", "returned", "rate"],
      days: { report_date: "yyyy-MM-dd", cohort_date: "yyyy-MM-dd" },
    },
    "ads.sales_cube": {
      key: ["grain", "country", "category_name", "brand"],
      notNull: ["grain", "orders", "buyers", "revenue", "revenue_share"],
    },
    "ads.top_skus": { size: "small", key: ["segment", "place"], notNull: ["segment", "place", "sku_id", "views"] },
    "ads.section_runs": {
      size: "small",
      key: ["section"],
      notNull: ["section", "runs", "longest_run", "visitors"],
      days: { end_hour: "yyyyMMddHH" },
    },
  },
});
