-- Keeps a running total for each city in HBase, from a topic of CSV orders such as `7,Oslo,12.50`.
-- It needs a broker with the topic `orders`, and in HBase's shell:
--
--   create 'totals', 'sales'

CREATE TABLE orders (id BIGINT, city STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv'
);

CREATE TABLE totals (city STRING PRIMARY KEY NOT ENFORCED, sales ROW<orders BIGINT, revenue DECIMAL(38, 2)>) WITH (
  'connector' = 'hbase-2.2',
  'table-name' = 'totals',
  'zookeeper.quorum' = 'localhost:2181'
);

INSERT INTO totals
SELECT city, ROW(COUNT(*), SUM(amount)) FROM orders GROUP BY city;
