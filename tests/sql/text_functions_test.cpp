#include <string>

#include <catch2/catch.hpp>

#include "tests/support/sql.hpp"

// What Flink cannot vouch for: weir's errors, its limits and its deliberate differences.
namespace weir::test {

using Catch::Contains;

TEST_CASE("text, time and JSON functions say what is wrong with their input", "[functions]") {
  const auto [expression, message] = GENERATE(table<std::string, std::string>({
      {"REPEAT('ab', 9223372036854775807)", "limit of 64 MiB"},
      {"LPAD('a', 2000000000, 'xy')", "limit of 64 MiB"},
      {"REPLACE(REPEAT('a', 100000), 'a', REPEAT('b', 100000))", "limit of 64 MiB"},
      {"PRINTF('%99999999999999999999s', 'a')", "limit of 64 MiB"},
      {"PRINTF('%tY', 1)", "%t is not supported"},
      {"REGEXP(REPEAT('a', 60) || '!b', '^(a|aa)+b')", "backtracks too much"},
      {"REGEXP('a', '(?<=a{1,3})b')", "lookbehind"},
      {"'a' LIKE 'a!b' ESCAPE '!'", "escape character '!'"},
      {"'a' SIMILAR TO '(a'", "parenthesis"},
      {"FROM_BASE64('a')", "'a' is not base64"},
      {"ENCODE('a', 'ASCII//TRANSLIT')", "unknown character set"},
      {"SHA2('a', 1)", "224, 256, 384 or 512"},
      {"DATE_FORMAT(TIMESTAMP '2024-01-01 00:00:00', 'yyyy-MM-ddTHH')", "`T` stands for no field"},
      {"DATE_FORMAT(TIMESTAMP '2024-01-01 00:00:00', 'HH Z')", "a TIMESTAMP does not have"},
      {"FROM_UNIXTIME(1700000000000)", "divide milliseconds by 1000"},
      {"CONVERT_TZ('2024-01-01 00:00:00', 'UTC', 'Mars/Olympus')", "unknown time zone"},
      {"YEAR(TIME '10:00:00')", "has no field YEAR"},
      {"TIMESTAMPADD(YEAR, 2000000000, DATE '2024-01-01')", "30000 years"},
      {"TIMESTAMPDIFF(SECOND, DATE '1900-01-01', DATE '2024-01-01')", "INT"},
      {"JSON_VALUE('{}', '$.a' ERROR ON ERROR)", "there is no value"},
      {"JSON_VALUE('[1]', '$.sum()')", "the function 'sum' is not supported"},
      {"JSON_QUERY(REPEAT('[', 900) || REPEAT(']', 900), '$..*..*..*')", "more than 4000000 values"},
      {"JSON_STRING(MAP[1, 2])", "whose keys are text"},
      {"PARSE_JSON('{\"a\":1,\"a\":2}')", "repeats a key"},
  }));
  CAPTURE(expression);
  CHECK_THAT(sql_error("SELECT " + expression), Contains(message));
}

TEST_CASE("text and time functions give the standard's answer where Flink does not", "[functions]") {
  const auto [expression, answer] = GENERATE(table<std::string, std::string>({
      {"HOUR(TIMESTAMP '1969-12-31 22:30:00')", "22"},
      {"CEIL(TIMESTAMP '2024-01-01 10:00:00' TO MONTH)", "2024-02-01 00:00:00"},
      {"CEIL(DATE '2024-01-01' TO DAY)", "2024-01-01"},
      {"CEIL(DATE '2024-04-01' TO QUARTER)", "2024-04-01"},
      {"IS_DIGIT(CAST(NULL AS INT))", "FALSE"},
      {"TIMESTAMPDIFF(MONTH, TIMESTAMP '2024-02-15 12:00:00', TIMESTAMP '2024-01-15 13:00:00')", "0"},
      {"TIMESTAMPDIFF(MILLISECOND, DATE '2024-01-01', TIMESTAMP '2024-01-01 00:00:01.5')", "1500"},
      {"TIMESTAMPADD(MICROSECOND, -1, TIMESTAMP '2024-01-01 00:00:00')", "2023-12-31 23:59:59.999999"},
      {"INTERVAL '1' DAY * 1.5 / 2", "+0 18:00:00.000"},
      {"TO_DATE('soon', 'yyyyMMdd')", ""},
      {"CONVERT_TZ('2024-01-01 00:00:00', 'UTC', '+08:00')", "2024-01-01 08:00:00"},
      {"OVERLAY('abc' PLACING '-' FROM 2 FOR 0)", "a-bc"},
      {"PRINTF('%.1f on %s', 1.25, DATE '2024-01-01')", "1.3 on 2024-01-01"},
      {"JSON_VALUE('{\"a\":1}', '$.a' RETURNING DOUBLE)", "1.0"},
      {"'{} x' IS JSON", "FALSE"},
  }));
  CAPTURE(expression);
  CHECK(run_sql("SELECT " + expression).table() == Lines{answer});
}

}  // namespace weir::test
