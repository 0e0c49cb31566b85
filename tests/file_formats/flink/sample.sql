-- Flink 2.2.0, running in UTC, read sample.json with these columns and wrote the other files of this folder.
-- Its ORC format has no TIMESTAMP_LTZ, so there `instant` was a TIMESTAMP.
CREATE TABLE sample (
  id INT NOT NULL, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, ratio FLOAT, share DOUBLE,
  price DECIMAL(6, 2), total DECIMAL(15, 3), huge DECIMAL(38, 10), code CHAR(2), name STRING, payload BYTES,
  born DATE, seen TIMESTAMP(3), exact_time TIMESTAMP(6), instant TIMESTAMP_LTZ(3),
  list ARRAY<INT>, tags MAP<STRING, BIGINT>, place ROW<city STRING, since TIMESTAMP(3), sizes ARRAY<DOUBLE>>,
  visits ARRAY<ROW<page STRING, n INT>>
) WITH ('connector' = 'blackhole');
