-- Sums up the table that kafka_to_hbase.sql keeps. The scan ends, so this runs in either mode: streaming
-- revises the sums row by row, and batch gives them once.
--
--   weir run examples/hbase_source.sql
--   weir run -D execution.runtime-mode=batch examples/hbase_source.sql

CREATE TABLE totals (city STRING PRIMARY KEY NOT ENFORCED, sales ROW<orders BIGINT, revenue DECIMAL(38, 2)>) WITH (
  'connector' = 'hbase-2.2',
  'table-name' = 'totals',
  'zookeeper.quorum' = 'localhost:2181'
);

SELECT COUNT(*) AS cities, SUM(sales.orders) AS orders, SUM(sales.revenue) AS revenue FROM totals;
