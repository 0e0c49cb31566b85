-- Reads the arrays that postgres.sql holds. Flink's connector cannot write any.

CREATE TABLE arrays (
  words ARRAY<STRING>, numbers ARRAY<INT>, prices ARRAY<DECIMAL(6, 2)>, flags ARRAY<BOOLEAN>, twice ARRAY<DOUBLE>
) WITH ($table, 'table-name' = 'arrays');
SELECT * FROM arrays;
