#include <catch2/catch.hpp>

#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

/// The numbers 1 and 2, a fifth of a second apart.
const std::string slow =
    "CREATE TABLE slow (n INT, k AS n / 10, p AS PROCTIME()) WITH ('connector' = 'datagen', "
    "'rows-per-second' = '5', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '2');";

TEST_CASE("state lasts for its time to live, and no longer") {
  const auto [query, kept, expired] = GENERATE(table<std::string, Lines, Lines>({
      {"SELECT k, SUM(n) FROM slow GROUP BY k", {"0,3"}, {"0,1", "0,2"}},
      {"SELECT a.n, b.n FROM slow a JOIN slow b ON a.k = b.k", {"1,1", "1,2", "2,1", "2,2"}, {"1,1", "2,2"}},
      {"SELECT n FROM slow QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY p) = 1", {"1"}, {"1", "2"}},
      {"SELECT n FROM slow QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY n) = 1", {"1"}, {"1", "2"}},
  }));
  CAPTURE(query);
  CHECK(run_sql(slow + query, {{"table.exec.state.ttl", "1 h"}}).table() == kept);
  CHECK(
      run_sql(slow + query, {{"state.retention.time.min", "2"}, {"state.retention.time.max", "4"}}).table() ==
      expired);
}

TEST_CASE("a hint gives one input its own time to live") {
  CHECK(run_sql(slow + "SELECT /*+ STATE_TTL('a' = '2ms', 'b' = '0') */ a.n, b.n FROM slow a, slow b",
                {{"table.exec.state.ttl", "1 ms"}})
            .table() == Lines{"1,1", "2,1", "2,2"});
  CHECK(run_sql(slow + "SELECT /*+ STATE_TTL('slow' = '2ms') */ SUM(n) FROM slow GROUP BY k").table() ==
        Lines{"1", "2"});
}

TEST_CASE("a time to live that makes no sense is refused") {
  CHECK_THAT(sql_error(slow + "SELECT /*+ STATE_TTL('slow' = '1d') */ n FROM slow s"), Contains("alias"));
  CHECK_THAT(sql_error(slow + "SELECT /*+ STATE_TTL('slow' = 'long') */ n FROM slow"), Contains("long"));
  CHECK_THAT(sql_error("SET 'table.exec.state.ttl' = '2 s'; SET 'state.retention.time.max' = '1 s'"),
             Contains("at most 1000 ms"));
}

}  // namespace
}  // namespace weir::test
