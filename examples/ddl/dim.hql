CREATE DATABASE IF NOT EXISTS dim;

CREATE TABLE IF NOT EXISTS dim.region (
  region_id   INT,
  region_name STRING,
  country     STRING
)
COMMENT 'Sales regions'
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dim.category (
  category_id   INT,
  category_name STRING
)
COMMENT 'Product categories'
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dim.blocked_visitors (
  visitor_id STRING,
  reason     STRING
)
COMMENT 'Visitors left out of rankings; repeats and NULLs occur'
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dim.user_segments (
  user_id BIGINT,
  segment STRING
)
COMMENT 'The marketing segment of each user'
PARTITIONED BY (snapshot STRING COMMENT 'The day of publication; not every day has one')
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dim.sku_snapshot (
  sku_id       BIGINT,
  title        STRING,
  category_id  INT,
  brand        STRING,
  list_price   DECIMAL(12, 2),
  first_seen   STRING,
  last_changed STRING
)
COMMENT 'The product catalogue as of each day'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dim.user_history (
  user_id     BIGINT,
  tier        STRING,
  region_id   INT,
  signup_date STRING,
  start_date  STRING
)
COMMENT 'Each state that a user account has been in'
PARTITIONED BY (end_date STRING COMMENT '9999-12-31 while the row is open')
STORED AS ORC;
