-- Looks up the city of each order's shop in MySQL, and keeps each city's revenue per minute in Redis.
-- It needs a broker with the topic `orders`, whose records look like `3,12.50,2024-05-01 09:00:07`,
-- a Redis, the password in MYSQL_PASSWORD, and in MySQL:
--
--   CREATE TABLE shops (id INT PRIMARY KEY, city VARCHAR(100));

CREATE TABLE orders (
  shop INT,
  amount DECIMAL(10, 2),
  placed TIMESTAMP(3),
  arrived AS PROCTIME(),
  WATERMARK FOR placed AS placed - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv'
);

CREATE TABLE shops (id INT PRIMARY KEY NOT ENFORCED, city STRING) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:mysql://localhost:3306/weir',
  'table-name' = 'shops',
  'username' = 'weir',
  'password' = '${env:MYSQL_PASSWORD}',
  'lookup.cache' = 'PARTIAL',
  'lookup.partial-cache.max-rows' = '10000',
  'lookup.partial-cache.expire-after-write' = '1 min'
);

-- One sorted set for each minute, which ranks the cities and is kept for a day.
CREATE TABLE rankings (minute_start STRING, revenue DOUBLE, city STRING) WITH (
  'connector' = 'redis',
  'host' = 'localhost',
  'port' = '6379',
  'command' = 'zadd',
  'key-prefix' = 'revenue:',
  'ttl' = '86400'
);

CREATE VIEW located AS
SELECT COALESCE(s.city, 'unknown') AS city, o.amount, o.placed
FROM orders AS o
LEFT JOIN shops FOR SYSTEM_TIME AS OF o.arrived AS s ON s.id = o.shop;

INSERT INTO rankings
SELECT DATE_FORMAT(window_start, 'yyyy-MM-dd HH:mm'), SUM(amount), city
FROM TABLE(TUMBLE(TABLE located, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, city;
