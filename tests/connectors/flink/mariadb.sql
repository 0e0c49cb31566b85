DROP TABLE IF EXISTS encoded;
CREATE TABLE encoded (
  id INT PRIMARY KEY, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, single FLOAT, twice DOUBLE,
  price DECIMAL(6, 2), huge DECIMAL(38, 10), code CHAR(2), words TEXT, blob_ BLOB, day_ DATE, clock TIME,
  tenth DATETIME(1), micro DATETIME(6)
);
CREATE OR REPLACE VIEW shown AS
SELECT *, CONCAT_WS('|', id, flag, tiny, small, big, CAST(single AS DOUBLE), twice, price, huge, code, HEX(words),
                    HEX(blob_), day_, clock, tenth, micro) AS stored_
FROM encoded;
