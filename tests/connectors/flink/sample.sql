-- Writes a row of each type's odd values, and one of NULLs, to the Kafka topic and in the format that
-- stand for $topic and $format. Then it shows the records. The folder `recorded` has what Flink 2.2.0 showed,
-- with its Kafka connector 5.0.0, for a topic of four partitions.

CREATE TABLE encoded (
  id INT NOT NULL, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT, twice DOUBLE,
  price DECIMAL(6, 2), huge DECIMAL(38, 10), code CHAR(2), words STRING, blob_ BYTES, day_ DATE, clock TIME,
  moment TIMESTAMP(3), instant TIMESTAMP_LTZ(3), list ARRAY<INT>, dictionary MAP<STRING, DOUBLE>,
  nested ROW<a STRING, b ARRAY<ROW<c BIGINT>>>
) WITH ($topic, $format, 'key.fields' = 'id;words');

CREATE VIEW sample_rows AS
SELECT
  id, id > 1 AS flag, CAST(-64 * id + 64 AS TINYINT) AS tiny, CAST(id * 10000 AS SMALLINT) AS small,
  CAST(big AS BIGINT) AS big, CAST(real_ AS FLOAT) AS single, CAST(real_ AS DOUBLE) AS twice,
  CAST(price AS DECIMAL(6, 2)) AS price, CAST(huge AS DECIMAL(38, 10)) AS huge, CAST('NO' AS CHAR(2)) AS code,
  words, CAST(words AS BYTES) AS blob_, CAST(CAST(moment AS TIMESTAMP(3)) AS DATE) AS day_,
  TIME '23:59:58' AS clock, CAST(moment AS TIMESTAMP(3)) AS moment,
  CAST(CAST(moment AS TIMESTAMP(3)) AS TIMESTAMP_LTZ(3)) AS instant, ARRAY[id, NULLIF(id, 2)] AS list,
  MAP['k', CAST(real_ AS DOUBLE)] AS dictionary,
  CAST(ROW(words, ARRAY[ROW(CAST(big AS BIGINT))]) AS ROW<a STRING, b ARRAY<ROW<c BIGINT>>>) AS nested
FROM (VALUES
  (1, '9223372036854775807', '0.1', '1.28', '9999999999999999999999999999.9999999999', 'a "long" text, with ü and 日本',
   '2024-02-29 13:45:00.120'),
  (2, '-9223372036854775808', '-1.5E20', '-1.28', '-9999999999999999999999999999.9999999999', '',
   '1970-01-01 00:00:00.000'),
  (3, '0', '0', '100.00', '0', 'x', '1901-12-13 00:00:00.000')
) AS texts (id, big, real_, price, huge, words, moment);

INSERT INTO encoded SELECT * FROM sample_rows;
INSERT INTO encoded (id) VALUES (4), (5), (6), (7);

CREATE TABLE records (`partition` INT METADATA, k BYTES, v BYTES) WITH (
  $topic, 'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY'
);
SELECT * FROM records;
