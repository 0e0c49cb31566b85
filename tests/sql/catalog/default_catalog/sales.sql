CREATE DATABASE `default_catalog`.`sales`
COMMENT 'it''s kept'
WITH (
  'owner' = 'finance'
);
