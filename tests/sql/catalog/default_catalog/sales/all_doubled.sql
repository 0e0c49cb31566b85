USE `default_catalog`.`default_database`;
-- The columns that the query gave: `twice`
CREATE VIEW `default_catalog`.`sales`.`all_doubled` (
  `twice`
)
AS SELECT * FROM doubled;
