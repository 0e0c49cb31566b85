-- Keeps a running total for each city in MySQL, from a topic of CSV orders such as `7,Oslo,12.50`.
-- It needs a broker with the topic `orders`, the password in MYSQL_PASSWORD, and in MySQL:
--
--   CREATE TABLE totals (city VARCHAR(100) PRIMARY KEY, orders BIGINT, revenue DECIMAL(38, 2));

CREATE TABLE orders (id BIGINT, city STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv'
);

CREATE TABLE totals (city STRING PRIMARY KEY NOT ENFORCED, orders BIGINT, revenue DECIMAL(38, 2)) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:mysql://localhost:3306/weir',
  'table-name' = 'totals',
  'username' = 'weir',
  'password' = '${env:MYSQL_PASSWORD}'
);

INSERT INTO totals
SELECT city, COUNT(*), SUM(amount) FROM orders GROUP BY city;
