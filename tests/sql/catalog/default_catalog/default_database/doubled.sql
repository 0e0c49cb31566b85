CREATE VIEW `default_catalog`.`default_database`.`doubled` (
  `twice`
)
COMMENT 'even'
AS SELECT n * 2 FROM numbers;
