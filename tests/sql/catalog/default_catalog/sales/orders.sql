CREATE TABLE `default_catalog`.`sales`.`orders` (
  `id` BIGINT NOT NULL COMMENT 'from the till',
  `region` VARCHAR(2147483647),
  `lines` ARRAY<ROW<`item name` VARCHAR(2147483647), `days` INT NOT NULL>>,
  `price` DECIMAL(10, 2),
  `taxed` AS (price + 1) * 1.25,
  `at` TIMESTAMP(3) WITH LOCAL TIME ZONE METADATA FROM 'timestamp' VIRTUAL,
  WATERMARK FOR `at` AS at - INTERVAL '5' SECONDS,
  CONSTRAINT `PK_id` PRIMARY KEY (`id`) NOT ENFORCED
)
COMMENT '订单'
PARTITIONED BY (`region`)
WITH (
  'connector' = 'kafka',
  'properties.sasl.password' = '${env:UNSET}'
);
