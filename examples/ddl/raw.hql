CREATE DATABASE IF NOT EXISTS raw;

CREATE TABLE IF NOT EXISTS raw.order_lines (
  line_id    BIGINT,
  load_seq   BIGINT COMMENT 'The highest is the current version of the line',
  order_id   BIGINT,
  user_id    BIGINT,
  sku_id     BIGINT,
  region_id  INT,
  qty        INT,
  unit_price DECIMAL(12, 2),
  discount   DECIMAL(12, 2),
  status     STRING COMMENT 'placed, paid or cancelled',
  ordered_at TIMESTAMP
)
COMMENT 'Every loaded version of each order line'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.payments (
  payment_id BIGINT,
  order_id   BIGINT,
  user_id    BIGINT,
  amount     DECIMAL(12, 2),
  succeeded  BOOLEAN
)
COMMENT 'Payment attempts'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.refunds (
  refund_id BIGINT,
  line_id   BIGINT,
  user_id   BIGINT,
  amount    DECIMAL(12, 2)
)
COMMENT 'Refunds of order lines'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.sku_changes (
  change_seq  BIGINT,
  sku_id      BIGINT,
  op          STRING COMMENT 'I (insert), U (update) or D (delete)',
  title       STRING,
  category_id INT,
  brand       STRING,
  list_price  DECIMAL(12, 2)
)
COMMENT 'The change log of the product catalogue'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.user_changes (
  change_seq  BIGINT,
  user_id     BIGINT,
  op          STRING COMMENT 'I (insert), U (update) or D (delete)',
  tier        STRING,
  region_id   INT,
  signup_date STRING
)
COMMENT 'The change log of user accounts'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.web_events (
  event_id    STRING,
  visitor_id  STRING,
  user_id     BIGINT,
  event_type  STRING COMMENT 'view, search, cart or checkout',
  ts          BIGINT COMMENT 'Epoch seconds, inside the hour of the partition',
  url         STRING COMMENT 'A path, perhaps with a query',
  sku_id      BIGINT,
  status_code INT,
  device      STRUCT<os: STRING, browser: STRING, is_bot: BOOLEAN>,
  params      MAP<STRING, STRING>,
  shown_skus  ARRAY<BIGINT>,
  payload     STRING COMMENT 'For a cart event, usually JSON'
)
COMMENT 'The web log, bots included'
PARTITIONED BY (site STRING COMMENT 'shop, app or help', year INT, month INT, day INT, hour INT)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS raw.legacy_lines (
  line_id      BIGINT,
  user_id      BIGINT,
  sku_id       BIGINT,
  amount_cents BIGINT,
  order_day    STRING COMMENT 'yyyyMMdd when valid'
)
COMMENT 'Order lines exported from the old system; a line may recur in later batches'
PARTITIONED BY (export_batch INT)
STORED AS ORC;
