CREATE TABLE `archive`.`old`.`../订单 2024` 
WITH (
  'connector' = 'blackhole'
);
