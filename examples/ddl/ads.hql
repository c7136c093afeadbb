CREATE DATABASE IF NOT EXISTS ads;

CREATE TABLE IF NOT EXISTS ads.funnel (
  step_no  INT,
  step     STRING,
  visitors BIGINT
)
COMMENT 'Visitors who reached each step from view to checkout'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS ads.retention (
  report_date STRING,
  cohort_date STRING,
  age_days    INT,
  cohort_size BIGINT,
  returned    BIGINT,
  rate        DECIMAL(5, 4)
)
COMMENT 'The share of each signup cohort that came back'
STORED AS ORC;

CREATE TABLE IF NOT EXISTS ads.sales_cube (
  grain         STRING COMMENT 'detail, country_category, country, category or total',
  country       STRING,
  category_name STRING,
  brand         STRING,
  orders        BIGINT,
  buyers        BIGINT,
  revenue       DECIMAL(28, 2),
  revenue_share DECIMAL(5, 4)
)
COMMENT 'Seven days of sales at five grains'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS ads.top_skus (
  segment STRING,
  place   INT,
  sku_id  BIGINT,
  views   BIGINT
)
COMMENT 'The three most viewed products of each segment'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS ads.section_runs (
  section     STRING,
  runs        BIGINT,
  longest_run INT,
  visitors    BIGINT
)
COMMENT 'Unbroken stretches of events in one section of the shop'
PARTITIONED BY (end_hour STRING)
STORED AS ORC;
