-- strings: label each bid
SELECT CONCAT_WS('/', UPPER(channel), LPAD(CAST(auction AS STRING), 9, '0')) AS label,
       INITCAP(SUBSTRING(extra FROM 5 FOR 12)) AS title, TRIM(LEADING 'a' FROM LEFT(extra, 20)) AS head,
       POSITION('item' IN url) AS place, REVERSE(RIGHT(url, 6)) AS tail
FROM bid WHERE url LIKE '%/item.htm%' AND extra NOT LIKE 'z%';

-- regexes: take URLs apart
SELECT auction, REGEXP_REPLACE(url, '[0-9]+', '#') AS masked, PARSE_URL(url, 'HOST') AS host,
       PARSE_URL(url, 'QUERY', 'channel_id') AS channel_id, REGEXP(extra, '[aeiou]{3}') AS vowels
FROM bid WHERE channel SIMILAR TO '(channel-[0-9]+|S[a-z]+)';

-- json: wrap each bid in a document, and read it back
WITH wrapped AS (
  SELECT JSON_OBJECT('auction' VALUE auction, 'channel' VALUE channel, 'sums' VALUE JSON_ARRAY(price, bidder)) AS doc
  FROM bid)
SELECT doc, JSON_VALUE(doc, '$.channel') AS channel, JSON_VALUE(doc, '$.sums[0]' RETURNING INTEGER) AS price,
       JSON_EXISTS(doc, '$.sums[2]') AS longer
FROM wrapped;

-- dates: calendar arithmetic, and times to and from text
SELECT auction, FLOOR(ts TO MINUTE) AS started, DAYOFWEEK(ts) AS weekday,
       TIMESTAMPDIFF(SECOND, TIMESTAMP '2026-01-01 00:00:00', ts) AS age,
       TIMESTAMPADD(DAY, CAST(MOD(price, 400) AS INT), ts) AS due, FROM_UNIXTIME(1700000000 + price) AS spelt,
       UNIX_TIMESTAMP(DATE_FORMAT(ts, 'yyyy-MM-dd HH:mm:ss')) AS seconds
FROM bid;

-- numbers: decimals, mathematics and casts
SELECT auction, ROUND(CAST(price AS DECIMAL(14, 2)) / 7, 2) AS share, CAST(price * 1.19 AS DECIMAL(12, 1)) AS gross,
       CAST(FLOOR(LN(price) * SQRT(bidder)) AS INT) AS score, CAST(ts AS STRING) AS spelt,
       COALESCE(TRY_CAST(SUBSTRING(channel FROM 9) AS INT), -1) AS channel_id, GREATEST(price, bidder) AS most
FROM bid;

-- collections: arrays, maps and a hash
SELECT MD5(channel) AS digest, SPLIT(url, '/')[4] AS first_dir,
       STR_TO_MAP(SPLIT_INDEX(url, '?', 1), '&', '=')['channel_id'] AS channel_id,
       ARRAY_MAX(ARRAY[auction, bidder, price]) AS most, ARRAY_CONTAINS(ARRAY['Mail', 'Store'], channel) AS direct
FROM bid;

-- unnest: the most common steps of paths
SELECT step, COUNT(*) AS uses
FROM bid CROSS JOIN UNNEST(SPLIT(url, '/')) AS steps (step) WHERE CHAR_LENGTH(step) = 3 GROUP BY step;

-- outer: every auction, with its high bids if it has any
SELECT a.id, a.item, b.bidder, b.price
FROM auction a LEFT JOIN bid b ON b.auction = a.id AND b.price > a.reserve;

-- semi: bids by people of one state, on auctions outside one category
SELECT auction, bidder, price FROM bid b
WHERE bidder IN (SELECT id FROM person WHERE state = 'OR')
  AND NOT EXISTS (SELECT * FROM auction a WHERE a.id = b.auction AND a.category = 10);

-- early: bids in the first two seconds of their auction
SELECT a.id, a.seller, b.bidder, b.price, b.channel
FROM auction a JOIN bid b ON b.auction = a.id AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '2' SECOND;

-- temporal: each bid beside its auction as it stood then
WITH latest AS (
  SELECT seller, id, reserve, ts
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts DESC) AS place FROM auction) WHERE place = 1)
SELECT b.auction, b.price, l.seller, l.reserve
FROM bid b JOIN latest FOR SYSTEM_TIME AS OF b.ts AS l ON b.auction = l.id;

-- sets: people who bid both high and low, and sell nothing
(SELECT bidder FROM bid WHERE price > 1000000 INTERSECT SELECT bidder FROM bid WHERE price < 1000)
EXCEPT SELECT seller FROM auction;

-- rollup: turnover by channel and kind of bidder, with subtotals
SELECT channel, MOD(bidder, 10) AS kind, COUNT(*) AS bids, SUM(price) AS turnover, MAX(price) AS highest
FROM bid GROUP BY ROLLUP (channel, MOD(bidder, 10));

-- window_top: the three highest bids of each channel and window
WITH ranked AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, channel ORDER BY price DESC, ts) AS place
  FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '10' SECOND)))
SELECT window_end, channel, place, auction, bidder, price FROM ranked WHERE place <= 3;

-- window_join: each bidder's last bid of a window, beside the auctions that they opened in it
WITH ranked AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, bidder ORDER BY ts DESC) AS place
  FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(ts), INTERVAL '5' SECOND))),
last_bid AS (SELECT window_start, window_end, bidder, price, url FROM ranked WHERE place = 1),
opened AS (SELECT * FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(ts), INTERVAL '5' SECOND)))
SELECT b.window_end, b.bidder, b.price, b.url, a.id, a.item
FROM last_bid b JOIN opened a
  ON b.bidder = a.seller AND b.window_start = a.window_start AND b.window_end = a.window_end;

-- frames: each bid beside its bidder's last ten
SELECT bidder, price, AVG(price) OVER recent AS average, MAX(price) OVER recent AS highest
FROM bid WINDOW recent AS (PARTITION BY bidder ORDER BY ts ROWS BETWEEN 9 PRECEDING AND CURRENT ROW);

-- raises: bids that double the one before
SELECT auction, price, previous
FROM (SELECT auction, price, LAG(price) OVER (PARTITION BY auction ORDER BY ts) AS previous FROM bid)
WHERE price > 2 * previous;

-- rallies: runs of rising bids
SELECT * FROM bid MATCH_RECOGNIZE (
  PARTITION BY auction ORDER BY ts
  MEASURES opening.price AS low, LAST(rise.price) AS high, COUNT(rise.price) AS rises, fall.ts AS ended
  AFTER MATCH SKIP PAST LAST ROW
  PATTERN (opening rise+ fall) WITHIN INTERVAL '5' SECOND
  DEFINE rise AS rise.price > COALESCE(LAST(rise.price, 1), opening.price),
         fall AS fall.price <= LAST(rise.price));

-- leaders: the ten bidders who have bid the most
WITH totals AS (SELECT bidder, SUM(price) AS total FROM bid GROUP BY bidder)
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC, bidder) AS place FROM totals) WHERE place <= 10;

-- extremes: the range of auctions' turnovers and lists of channels, as both change
WITH per_auction AS (
  SELECT auction, SUM(price) AS turnover, CHAR_LENGTH(LISTAGG(channel) FILTER (WHERE price > 90000000)) AS listed
  FROM bid GROUP BY auction)
SELECT MOD(auction, 100) AS shard, MIN(turnover) AS least, MAX(turnover) AS most, MAX(listed) AS longest
FROM per_auction GROUP BY MOD(auction, 100);
