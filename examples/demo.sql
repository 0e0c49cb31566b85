-- A leaderboard that updates as orders arrive. The orders are made up, so no server is needed.
CREATE TABLE orders (
  shop INT,
  amount DECIMAL(6, 2)
) WITH (
  'connector' = 'datagen',
  'rows-per-second' = '20',
  'number-of-rows' = '160',
  'fields.shop.min' = '1',
  'fields.shop.max' = '4',
  'fields.amount.min' = '5',
  'fields.amount.max' = '200'
);

SELECT CASE shop WHEN 1 THEN 'Oslo' WHEN 2 THEN 'Lima' WHEN 3 THEN 'Kyoto' ELSE 'Accra' END AS city,
       COUNT(*) AS orders,
       SUM(amount) AS revenue,
       MAX(amount) AS largest
FROM orders
GROUP BY shop;
