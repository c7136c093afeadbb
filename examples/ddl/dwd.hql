CREATE DATABASE IF NOT EXISTS dwd;

CREATE TABLE IF NOT EXISTS dwd.order_lines (
  line_id       BIGINT,
  order_id      BIGINT,
  user_id       BIGINT,
  sku_id        BIGINT,
  brand         STRING,
  category_name STRING,
  region_name   STRING,
  country       STRING,
  qty           INT,
  net_amount    DECIMAL(18, 2) COMMENT 'qty times unit_price, less the discount',
  ordered_at    TIMESTAMP
)
COMMENT 'The current version of each order line that was not cancelled'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.page_views (
  event_id   STRING,
  site       STRING,
  visitor_id STRING,
  url        STRING,
  os         STRING,
  ts         BIGINT
)
COMMENT 'Pages that people viewed'
PARTITIONED BY (dt STRING, hr STRING COMMENT '00 to 23')
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.searches (
  event_id     STRING,
  visitor_id   STRING,
  term         STRING,
  result_count INT
)
COMMENT 'Searches that people made'
PARTITIONED BY (dt STRING, hr STRING COMMENT '00 to 23')
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.sessions (
  visitor_id STRING,
  session_no INT,
  start_ts   BIGINT,
  end_ts     BIGINT,
  events     BIGINT,
  entry_url  STRING,
  exit_url   STRING,
  user_id    BIGINT
)
COMMENT 'Visits to the shop, split at pauses of more than 30 minutes'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.impressions (
  event_id STRING,
  slot     INT,
  sku_id   BIGINT
)
COMMENT 'Products shown in search results'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.cart_items (
  event_id STRING,
  item_no  INT,
  sku_id   BIGINT,
  qty      INT,
  coupon   STRING
)
COMMENT 'The items of cart events'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.order_archive (
  line_id BIGINT,
  user_id BIGINT,
  sku_id  BIGINT,
  amount  DECIMAL(18, 2)
)
COMMENT 'Order lines from earlier systems'
PARTITIONED BY (origin STRING, dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dwd.legacy_rejects (
  line_id      BIGINT,
  export_batch INT,
  order_day    STRING COMMENT 'yyyyMMdd when valid'
)
COMMENT 'Lines of the old system that have no valid day'
STORED AS ORC;
