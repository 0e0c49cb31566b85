CREATE TABLE person (
  ts TIMESTAMP(3), id BIGINT, name STRING, email STRING, card STRING, city STRING, state STRING, extra STRING,
  WATERMARK FOR ts AS ts - INTERVAL ${DELAY}
) WITH ('connector' = 'filesystem', 'path' = '${DATA}/person', 'format' = 'csv');

CREATE TABLE auction (
  ts TIMESTAMP(3), id BIGINT, item STRING, description STRING, opening_price BIGINT, reserve BIGINT,
  expires TIMESTAMP(3), seller BIGINT, category BIGINT, extra STRING,
  WATERMARK FOR ts AS ts - INTERVAL ${DELAY}
) WITH ('connector' = 'filesystem', 'path' = '${DATA}/auction', 'format' = 'csv');

CREATE TABLE bid (
  ts TIMESTAMP(3), auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, extra STRING,
  WATERMARK FOR ts AS ts - INTERVAL ${DELAY}
) WITH ('connector' = 'filesystem', 'path' = '${DATA}/bid', 'format' = 'csv');
