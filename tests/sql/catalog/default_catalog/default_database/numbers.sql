CREATE TABLE `default_catalog`.`default_database`.`numbers` (
  `n` INT
)
WITH (
  'connector' = 'datagen',
  'fields.n.kind' = 'sequence',
  'fields.n.start' = '1',
  'fields.n.end' = '2'
);
