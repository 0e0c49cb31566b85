-- Writes a row of each type's odd values, and one of NULLs, to the table of mariadb.sql or postgres.sql. Then it
-- reads them back, each beside the server's own text for what it holds. $table stands for the options.

CREATE TABLE encoded (
  id INT PRIMARY KEY NOT ENFORCED, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT,
  twice DOUBLE, price DECIMAL(6, 2), huge DECIMAL(38, 10), code CHAR(2), words STRING, blob_ BYTES, day_ DATE,
  clock TIME, tenth TIMESTAMP(1), micro TIMESTAMP(6)
) WITH ($table);

INSERT INTO encoded
SELECT
  id, id > 1, CAST(-64 * id + 64 AS TINYINT), CAST(id * 10000 AS SMALLINT), CAST(big AS BIGINT),
  CAST(real_ AS FLOAT), CAST(real_ AS DOUBLE), CAST(price AS DECIMAL(6, 2)), CAST(huge AS DECIMAL(38, 10)), 'NO',
  words, CAST(words AS BYTES), CAST(CAST(moment AS TIMESTAMP(3)) AS DATE), TIME '23:59:58',
  CAST(moment AS TIMESTAMP(1)), CAST(moment AS TIMESTAMP(6))
FROM (VALUES
  (1, '9223372036854775807', '0.1', '1.28', '9999999999999999999999999999.9999999999', 'it''s "ü", \ and 日本 😀',
   '2024-02-29 13:45:00.123456'),
  (2, '-9223372036854775808', '-1.5E20', '-1.28', '-9999999999999999999999999999.9999999999', '',
   '1970-01-01 00:00:00'),
  (3, '0', '0', '100.00', '0', 'x', '1901-12-13 00:00:00.000001')
) AS texts (id, big, real_, price, huge, words, moment);
INSERT INTO encoded (id) VALUES (4);

CREATE TABLE shown (stored_ STRING) WITH ('table-name' = 'shown') LIKE encoded (EXCLUDING CONSTRAINTS);
SELECT * FROM shown;
