DROP TABLE IF EXISTS encoded CASCADE;
CREATE TABLE encoded (
  id INT PRIMARY KEY, flag BOOLEAN, tiny SMALLINT, small SMALLINT, big BIGINT, single REAL, twice DOUBLE PRECISION,
  price DECIMAL(6, 2), huge DECIMAL(38, 10), code CHAR(2), words TEXT, blob_ BYTEA, day_ DATE, clock TIME,
  tenth TIMESTAMP(1), micro TIMESTAMP(6)
);
CREATE VIEW shown AS SELECT *, CAST(encoded AS TEXT) AS stored_ FROM encoded;
DROP TABLE IF EXISTS arrays;
CREATE TABLE arrays (words TEXT[], numbers INT[], prices DECIMAL(6, 2)[], flags BOOLEAN[], twice DOUBLE PRECISION[]);
INSERT INTO arrays VALUES (ARRAY['a,"b\', 'NULL', NULL, ''], '{1,NULL}', '{1.5}', '{t,f}', '{0.1}'), ('{}', NULL, NULL, NULL, NULL);
