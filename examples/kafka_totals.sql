-- Keeps a running total for each city, from a topic of CSV orders to a topic of canal-json changes.
-- It needs a broker on localhost:9092 with the topic `orders`, whose records look like `7,Oslo,12.50`.

CREATE TABLE orders (id BIGINT, city STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv'
);

-- With the city as their key, the changes of one city share a partition and so stay in order.
CREATE TABLE totals (city STRING, orders BIGINT, revenue DECIMAL(38, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'totals',
  'properties.bootstrap.servers' = 'localhost:9092',
  'key.format' = 'raw',
  'key.fields' = 'city',
  'value.format' = 'canal-json'
);

INSERT INTO totals
SELECT city, COUNT(*), SUM(amount) FROM orders GROUP BY city;
