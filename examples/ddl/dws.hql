CREATE DATABASE IF NOT EXISTS dws;

CREATE TABLE IF NOT EXISTS dws.error_counts (
  site        STRING,
  status_code INT,
  events      BIGINT,
  visitors    BIGINT
)
COMMENT 'Failed requests by site and status'
PARTITIONED BY (dt STRING, hr STRING COMMENT '00 to 23')
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dws.user_metrics (
  user_id         BIGINT,
  orders_1d       BIGINT,
  orders_30d      BIGINT,
  spend_30d       DECIMAL(28, 2),
  paid_30d        DECIMAL(28, 2),
  refunded_30d    DECIMAL(28, 2),
  last_order_date STRING
)
COMMENT 'Orders, payments and refunds of each user over 30 days'
PARTITIONED BY (dt STRING)
STORED AS ORC;

CREATE TABLE IF NOT EXISTS dws.campaign_params (
  param_key   STRING,
  param_value STRING,
  events      BIGINT
)
COMMENT 'Events by campaign parameter'
PARTITIONED BY (dt STRING)
STORED AS ORC;
