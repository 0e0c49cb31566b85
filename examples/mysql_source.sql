-- Reads a MySQL table once in each mode: streaming shows each step to the answer, and batch the answer alone.
-- It needs the password in MYSQL_PASSWORD, and in MySQL:
--
--   CREATE TABLE sales (id BIGINT PRIMARY KEY, city VARCHAR(100), amount DECIMAL(10, 2));

CREATE TABLE sales (id BIGINT, city STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:mysql://localhost:3306/weir',
  'table-name' = 'sales',
  'username' = 'weir',
  'password' = '${env:MYSQL_PASSWORD}'
);

-- The server applies the filter, and sends only the two columns that are used.
CREATE VIEW totals AS
SELECT city, COUNT(*) AS sales, SUM(amount) AS revenue FROM sales WHERE amount > 0 GROUP BY city;

SET 'execution.runtime-mode' = 'streaming';
SELECT * FROM totals;

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM totals ORDER BY revenue DESC;
