-- As sample.sql, for CSV too, which nests only once. It also has the lengths and precisions that Avro lacks.

CREATE TABLE encoded (
  id INT NOT NULL, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT, twice DOUBLE,
  price DECIMAL(6, 2), code CHAR(3), words VARCHAR(40), pair BINARY(2), blob_ VARBINARY(9), day_ DATE, clock TIME,
  second_ TIMESTAMP(0), micro TIMESTAMP(6), nano TIMESTAMP(9), instant TIMESTAMP_LTZ(9), list ARRAY<STRING>,
  nested ROW<a STRING, b INT>
) WITH ($topic, $format, 'key.fields' = 'id;micro');

CREATE VIEW sample_rows AS
SELECT
  id, id > 1 AS flag, CAST(-64 * id + 64 AS TINYINT) AS tiny, CAST(id * 10000 AS SMALLINT) AS small,
  CAST(big AS BIGINT) AS big, CAST(real_ AS FLOAT) AS single, CAST(real_ AS DOUBLE) AS twice,
  CAST(price AS DECIMAL(6, 2)) AS price, CAST('NOR' AS CHAR(3)) AS code, CAST(words AS VARCHAR(40)) AS words,
  x'00ff' AS pair, CAST(x'fbff00' AS VARBINARY(9)) AS blob_, CAST(CAST(moment AS TIMESTAMP(3)) AS DATE) AS day_,
  TIME '00:00:01' AS clock, CAST(moment AS TIMESTAMP(0)) AS second_, CAST(moment AS TIMESTAMP(6)) AS micro,
  CAST(moment AS TIMESTAMP(9)) AS nano, CAST(CAST(moment AS TIMESTAMP(9)) AS TIMESTAMP_LTZ(9)) AS instant,
  ARRAY['a', 'b c'] AS list, CAST(ROW('x', id) AS ROW<a STRING, b INT>) AS nested
FROM (VALUES
  (1, '9223372036854775807', '0.1', '1.28', 'a "long", long text with ü and 日本', '2024-02-29 13:45:00.123456789'),
  (2, '-9223372036854775808', '-1.5E20', '-1.28', 'a;b', '1970-01-01 00:00:00'),
  (3, '0', '0', '100.00', 'x', '9999-12-31 23:59:59.000001')
) AS texts (id, big, real_, price, words, moment);

INSERT INTO encoded SELECT * FROM sample_rows;
INSERT INTO encoded (id) VALUES (4);

CREATE TABLE records (`partition` INT METADATA, k BYTES, v BYTES) WITH (
  $topic, 'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY'
);
SELECT * FROM records;
