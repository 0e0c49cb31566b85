-- A table with a cell of each type that HBase's connector takes, for the options that stand for $table, and
-- rows of odd values for it. With its connector 4.0.0, Flink 1.20.3 wrote those as recorded/hbase.cells, and
-- read them back as recorded/hbase.csv. That connector cannot write in Flink 2.

CREATE TABLE sample (
  numbers ROW<flag BOOLEAN, tiny TINYINT, small SMALLINT, whole INT, big BIGINT, single FLOAT, twice DOUBLE,
              price DECIMAL(6, 2), huge DECIMAL(38, 10)>,
  id INT,
  times ROW<day_ DATE, clock TIME, moment TIMESTAMP(3), instant TIMESTAMP_LTZ(3)>,
  strings ROW<code CHAR(2), words STRING, pair BINARY(2), blob_ BYTES>,
  PRIMARY KEY (id) NOT ENFORCED
) WITH ($table);

CREATE VIEW sample_values AS
SELECT
  id, n > 1 AS flag, CAST(-64 * n + 64 AS TINYINT) AS tiny, CAST(n * 10000 AS SMALLINT) AS small,
  n * -700000000 AS whole, CAST(big AS BIGINT) AS big, CAST(real_ AS FLOAT) AS single, CAST(real_ AS DOUBLE) AS twice,
  CAST(price AS DECIMAL(6, 2)) AS price, CAST(huge AS DECIMAL(38, 10)) AS huge,
  CAST(CAST(moment AS TIMESTAMP(3)) AS DATE) AS day_, CASE WHEN n > 0 THEN TIME '23:59:58' END AS clock,
  CAST(moment AS TIMESTAMP(3)) AS moment, CAST(CAST(moment AS TIMESTAMP(3)) AS TIMESTAMP_LTZ(3)) AS instant,
  CASE WHEN n > 0 THEN 'NO' END AS code, words, CASE WHEN n > 0 THEN x'00ff' END AS pair, CAST(words AS BYTES) AS blob_
FROM (VALUES
  (-1, 1, '9223372036854775807', '0.1', '1.28', '9999999999999999999999999999.9999999999',
   'a "long" text, with ü and 日本', '2024-02-29 13:45:00.120'),
  (0, 2, '-9223372036854775808', '-1.5E20', '-1.28', '-9999999999999999999999999999.9999999999', '',
   '1970-01-01 00:00:00.000'),
  (256, 3, '0', '0', '100.00', '0', 'null', '1901-12-13 00:00:00.000'),
  (7, CAST(NULL AS INT), CAST(NULL AS STRING), CAST(NULL AS STRING), CAST(NULL AS STRING), CAST(NULL AS STRING),
   CAST(NULL AS STRING), CAST(NULL AS STRING))
) AS texts (id, n, big, real_, price, huge, words, moment);

CREATE VIEW sample_rows AS
SELECT ROW(flag, tiny, small, whole, big, single, twice, price, huge) AS numbers, id,
       ROW(day_, clock, moment, instant) AS times, ROW(code, words, pair, blob_) AS strings
FROM sample_values;
