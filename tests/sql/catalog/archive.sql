CREATE CATALOG `archive` WITH ('type' = 'generic_in_memory', 'default-database' = 'old');
