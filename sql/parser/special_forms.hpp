#pragma once

/// Operators and special syntax all become a `syntax::Call`. These are their shapes.
///
/// Operators
///     "+" "-" (one or two arguments), "*" "/" "%" "||" "=" "<>" "<" "<=" ">" ">="
///     "AND" "OR" (two or more arguments), "NOT"
///     "IS NULL" "IS NOT NULL" "IS TRUE" "IS NOT TRUE" "IS FALSE" "IS NOT FALSE" (UNKNOWN is NULL)
///     "IS DISTINCT FROM"(a, b)      "IN"(x, item...)      "OVERLAPS"(start, end, start, end)
///     "BETWEEN"(x, low, high)       "BETWEEN SYMMETRIC"(x, low, high)
///     "LIKE"(x, pattern[, escape])  "SIMILAR TO"(x, pattern[, escape])
///     "ITEM"(collection, index)     "ARRAY"(item...)      "MAP"(key, value, ...)      "ROW"(field...)
///     "CASE"(when, then, ..., else)
/// Any other negated form is NOT around the plain one. A sign before a number is part of the literal.
/// CASE always has its else. In a simple CASE each `when` is an "=" that shares the one operand node.
/// `INTERVAL (x) unit` is "*"(x, INTERVAL '1' unit).
///
/// Keywords among the arguments become text literals in upper case, units in the singular.
///     EXTRACT('YEAR', x)            FLOOR(x[, 'DAY'])     CEIL(x[, 'DAY']), also for CEILING
///     TIMESTAMPADD('DAY', n, x)     TIMESTAMPDIFF('DAY', from, to)
///     TRIM('BOTH' | 'LEADING' | 'TRAILING', characters, x)
///     POSITION(needle, text[, from])      OVERLAY(text, replacement, from[, for])
///     SUBSTRING(text, from[, for])
/// CURRENT_DATE, CURRENT_TIME, CURRENT_TIMESTAMP, LOCALTIME and LOCALTIMESTAMP are calls with or without
/// parentheses. PI is a name. `COUNT(*)` has one argument, a `syntax::Star`.
///
/// JSON clauses that are left out are filled in with their defaults, shown first here. `returning` is
/// CAST(NULL AS type), STRING by default, and a `default` is a NULL literal unless its clause is DEFAULT.
///     "IS JSON"(x, 'VALUE' | 'OBJECT' | 'ARRAY' | 'SCALAR')
///     JSON_EXISTS(json, path, on_error: 'FALSE' | 'TRUE' | 'UNKNOWN' | 'ERROR')
///     JSON_VALUE(json, path, returning, on_empty, default, on_error, default)
///         on_empty, on_error: 'NULL' | 'ERROR' | 'DEFAULT'
///     JSON_QUERY(json, path, returning, 'WITHOUT' | 'CONDITIONAL' | 'UNCONDITIONAL', on_empty, on_error)
///         on_empty, on_error: 'NULL' | 'ERROR' | 'EMPTY ARRAY' | 'EMPTY OBJECT'
///     JSON_OBJECT('NULL' | 'ABSENT', key, value, ...)     JSON_OBJECTAGG('NULL' | 'ABSENT', key, value)
///     JSON_ARRAY('ABSENT' | 'NULL', value...)             JSON_ARRAYAGG('ABSENT' | 'NULL', value)
///
/// GROUP BY has "GROUPING SETS", "ROLLUP" and "CUBE"; MATCH_RECOGNIZE has "RUNNING"(x) and "FINAL"(x).
