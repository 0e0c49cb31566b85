#include "tests/sql/random/domains.hpp"

#include <algorithm>

namespace weir::test {
namespace {

const Spellings integers{
    .letter = 'i',
    .types = {"INT", "BIGINT", "INT", "SMALLINT"},
    .json_values = {"1", "2", "0", "null", "3", "-2"},
    .literals = {"1", "2", "0"},
    .forms = {"(#i + #i)", "(#i - #i)", "(#i * #i)", "MOD(#i, 2)", "(#i / #n)", "MOD(#i, #n)", "(6 / #n)",
              "ABS(#i)", "SIGN(#i)", "CHAR_LENGTH(#s)", "GREATEST(#i, #i)", "LEAST(#i, #i)",
              "CAST(#d AS INT)", "CAST(#i AS BIGINT)", "POSITION(#s IN #s)", "TRY_CAST(#s AS INT)",
              "SECOND(#t)", "CASE #i WHEN 1 THEN #i WHEN 2 THEN #i ELSE #i END"},
    .to_integer = "{}",
    .from_integer = "{}"};

const Spellings texts{
    .letter = 's',
    .types = {"STRING", "VARCHAR(40)"},
    .json_values = {R"("a")", R"("b")", "null", R"("")", R"("2")", R"("Ab")",
                    R"("a string kept out of line")", R"("a string kept out of sight")", R"("å")"},
    .literals = {"CAST('a' AS STRING)", "CAST('b' AS STRING)", "CAST('' AS STRING)"},
    .forms = {"(#s || #s)", "UPPER(#s)", "SUBSTRING(#s, 1, 1)", "SUBSTRING(#s FROM 2)", "CAST(#i AS STRING)",
              "CAST(#b AS STRING)", "CONCAT_WS('-', #s, #s)", "REPLACE(#s, 'a', #s)", "REVERSE(#s)",
              "TRIM(LEADING 'a' FROM #s)", "REGEXP_EXTRACT(#s, '([a-z]+) ', 1)", "SPLIT_INDEX(#s, ' ', 1)",
              "DATE_FORMAT(#t, 'mm:ss')", "GREATEST(#s, #s)"},
    .to_integer = "CHAR_LENGTH({})",
    .from_integer = "CAST({} AS STRING)"};

const Spellings decimals{
    .letter = 'd',
    .types = {"DECIMAL(10, 2)", "DECIMAL(24, 3)"},
    .json_values = {"1", "2.5", "null", "-0.75", "0", "2", "100.01"},
    .literals = {"CAST(1 AS DECIMAL(10, 2))", "CAST(2.5 AS DECIMAL(10, 2))"},
    .forms = {"(#d + #d)", "(#d - #i)", "CAST(#d * #i AS DECIMAL(20, 2))", "CAST(#d / #n AS DECIMAL(20, 2))",
              "CAST(#i AS DECIMAL(10, 2))", "ABS(#d)", "ROUND(#d, 1)", "FLOOR(#d)"},
    .to_integer = "CAST({} AS INT)",
    .from_integer = "CAST({} AS DECIMAL(10, 2))"};

const Spellings booleans{.letter = 'b',
                         .types = {"BOOLEAN"},
                         .json_values = {"true", "false", "null", "true"},
                         .literals = {"TRUE", "FALSE"},
                         .forms = {"(#i <= #i)",
                                   "(#i = #i)",
                                   "(#i <> #i)",
                                   "(#i > #i)",
                                   "(#s >= #s)",
                                   "(#s <> #s)",
                                   "(#d > #i)",
                                   "(#f <= #i)",
                                   "(#t <= #t)",
                                   "(#y >= #y)",
                                   "(#b AND #b)",
                                   "(#b OR #b)",
                                   "(#b OR #b)",
                                   "(NOT #b)",
                                   "(#i IS NULL)",
                                   "(#s IS NOT NULL)",
                                   "(#b IS NOT TRUE)",
                                   "(#b IS NOT FALSE)",
                                   "(#i IS DISTINCT FROM #i)",
                                   "(#i IN (1, 2, #i + 1))",
                                   "(#i NOT IN (0, 3))",
                                   "(#i BETWEEN #i AND 2)",
                                   "(#s LIKE 'a%')",
                                   "(#s NOT LIKE '%b')",
                                   "(6 / #n > #i)"},
                         .to_integer = "CAST({} AS INT)",
                         .from_integer = "({} > 0)"};

const Spellings timestamps{
    .letter = 't',
    .types = {"TIMESTAMP(3)"},
    .json_values = {R"("2024-01-01 00:00:04")", R"("2024-01-01 00:00:10.5")", "null",
                    R"("2023-12-31 23:59:59")"},
    .literals = {"TIMESTAMP '2024-01-01 00:00:10.000'"},
    .forms = {"(#t + INTERVAL '1' SECOND)", "FLOOR(#t TO MINUTE)", "CAST(#y AS TIMESTAMP(3))"},
    .to_integer = "SECOND({})",
    .from_integer = "TIMESTAMPADD(SECOND, CAST({} AS INT), TIMESTAMP '2024-01-01 00:00:03.000')"};

const Spellings reals{.letter = 'f',
                      .types = {"DOUBLE"},
                      .json_values = {"1", "0.25", "null", "-1.5", "0", "2"},
                      .literals = {"CAST(1 AS DOUBLE)", "CAST(0.5 AS DOUBLE)"},
                      .forms = {"(#f + #f)", "(#f - #i)", "ABS(#f)", "FLOOR(#f)"},
                      .to_integer = "CAST({} AS INT)",
                      .from_integer = "CAST({} AS DOUBLE)"};

const Spellings dates{
    .letter = 'y',
    .types = {"DATE"},
    .json_values = {R"("2024-01-01")", R"("2024-01-02")", "null", R"("2024-02-29")"},
    .literals = {"DATE '2024-01-02'"},
    .forms = {"(#y + INTERVAL '1' DAY)", "CAST(#t AS DATE)"},
    .to_integer = "DAYOFMONTH({})",
    .from_integer =
        "CAST(TIMESTAMPADD(DAY, CAST(MOD({}, 9) AS INT), TIMESTAMP '2024-01-01 00:00:00') AS DATE)"};

const Spellings arrays{
    .letter = 'a',
    .types = {"ARRAY<INT>"},
    .json_values = {"[1]", "[1,2]", "null", "[]", "[null]", "[2,1,2]"},
    .literals = {"ARRAY[1]", "ARRAY[1, 2]"},
    .forms = {"ARRAY[#i, #i]", "ARRAY_CONCAT(#a, #a)", "ARRAY_DISTINCT(#a)", "ARRAY_SORT(#a)"},
    .to_integer = "ARRAY_MAX({})",
    .from_integer = "ARRAY[{}]"};

const Spellings rows{.letter = 'r',
                     .types = {"ROW<n INT, s STRING>"},
                     .json_values = {R"({"n":1,"s":"a"})", R"({"n":1,"s":"a string kept out of line"})",
                                     "null", R"({"n":2})", "{}"},
                     .literals = {"CAST(ROW(1, 'a') AS ROW<n INT, s STRING>)"},
                     .forms = {"CAST(ROW(#i, #s) AS ROW<n INT, s STRING>)"},
                     .to_integer = "{}.n",
                     .from_integer = "CAST(ROW({}, 'a') AS ROW<n INT, s STRING>)"};

const Spellings divisors{.letter = 'n',
                         .literals = {"2", "3"},
                         .forms = {"ABS(#n)"},
                         .to_integer = "{}",
                         .from_integer = "NULLIF({}, 0)"};

/// In the order of `Domain`.
const std::vector<Spellings> all{integers, texts, decimals, booleans, timestamps,
                                 reals,    dates, arrays,   rows,     divisors};

}  // namespace

const Spellings& spellings_of(Domain domain) { return all[static_cast<size_t>(domain)]; }

Domain domain_of(char letter) {
  return static_cast<Domain>(std::ranges::find(all, letter, &Spellings::letter) - all.begin());
}

Domain random_domain(Choices& choices, Dialect dialect) {
  // Flink cannot order arrays and rows.
  const std::string_view letters = dialect == Dialect::flink ? "iissdbtfy" : "iissdbtfyar";
  return domain_of(letters[choices.below(letters.size())]);
}

}  // namespace weir::test
