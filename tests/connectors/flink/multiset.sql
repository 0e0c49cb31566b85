-- As sample.sql, for the one type that only an aggregate makes.

SET 'execution.runtime-mode' = 'batch';

CREATE TABLE encoded (id INT NOT NULL, words MULTISET<STRING>) WITH ($topic, $format, 'key.fields' = 'id');

CREATE VIEW sample_rows AS
SELECT id, COLLECT(CAST(word AS STRING)) AS words FROM (VALUES (1, 'a'), (1, 'a'), (2, 'b')) AS t (id, word) GROUP BY id;

INSERT INTO encoded SELECT * FROM sample_rows;

CREATE TABLE records (`partition` INT METADATA, k BYTES, v BYTES) WITH (
  $topic, 'key.format' = 'raw', 'key.fields' = 'k', 'value.format' = 'raw', 'value.fields-include' = 'EXCEPT_KEY'
);
SELECT * FROM records;
