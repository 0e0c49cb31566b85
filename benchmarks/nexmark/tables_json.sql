CREATE TABLE events (
  kind INT,
  ts TIMESTAMP(3),
  person ROW<id BIGINT, name STRING, email STRING, card STRING, city STRING, state STRING, extra STRING>,
  auction ROW<id BIGINT, item STRING, description STRING, opening_price BIGINT, reserve BIGINT,
              expires TIMESTAMP(3), seller BIGINT, category BIGINT, extra STRING>,
  bid ROW<auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, extra STRING>,
  WATERMARK FOR ts AS ts - INTERVAL ${DELAY}
) WITH ('connector' = 'filesystem', 'path' = '${DATA}/events', 'format' = 'json');

CREATE VIEW person AS
SELECT ts, e.person.id, e.person.name, e.person.email, e.person.card, e.person.city, e.person.state,
       e.person.extra
FROM events e WHERE kind = 0;

CREATE VIEW auction AS
SELECT ts, e.auction.id, e.auction.item, e.auction.description, e.auction.opening_price, e.auction.reserve,
       e.auction.expires, e.auction.seller, e.auction.category, e.auction.extra
FROM events e WHERE kind = 1;

CREATE VIEW bid AS
SELECT ts, e.bid.auction, e.bid.bidder, e.bid.price, e.bid.channel, e.bid.url, e.bid.extra
FROM events e WHERE kind = 2;
