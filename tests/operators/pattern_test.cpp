#include <algorithm>

#include <catch2/catch.hpp>

#include "operators/pattern/match_recognize.hpp"
#include "tests/operators/harness.hpp"

namespace weir::test {
namespace {

using pattern::Formula;
using pattern::Lookup;
using pattern::make_match_recognize;
using pattern::MatchSpec;
using pattern::max_attempts;
using pattern::Skip;

/// A key, a time, and whether the row is a `B`.
std::vector<Type> types() { return {Type::bigint(), Type::timestamp(3), Type::boolean()}; }

/// `A+? B`, by the first column, giving the times of the first and the last row.
MatchSpec run_then_b(Skip::Kind skip, std::optional<Millis> within = {}) {
  const Formula is_b{{Lookup{{}, 2}}, {column_ref(0, Type::boolean())}};
  return {.input = types(),
          .key = {0},
          .time_column = 1,
          .variables = {{.name = "A", .max_rows = std::nullopt}, {.name = "B", .condition = is_b}},
          .within = within,
          .skip = {skip},
          .measures = {{Lookup{{.from_first = true}, 1}, Lookup{{}, 1}},
                       {column_ref(0, Type::timestamp(3)), column_ref(1, Type::timestamp(3))}}};
}

std::string run_of(size_t rows) {
  std::string changes = "+I 1 0 FALSE";
  for (size_t time = 1; time < rows; ++time) changes += " | +I 1 " + std::to_string(time) + " FALSE";
  return changes;
}

TEST_CASE("a partition keeps no state once its attempts have matched or run out of time") {
  OperatorHarness match{make_match_recognize(run_then_b(Skip::Kind::past_last_row, 100)), types()};
  CHECK(match.push("+I 1 10 FALSE | +I 2 20 FALSE | +I 1 30 TRUE") == "+I 10 30");
  CHECK(match.state_entries() == 1);
  CHECK(match.watermark(119).empty());
  CHECK(match.state_entries() == 1);
  CHECK(match.watermark(120).empty());
  CHECK(match.state_entries() == 0);
}

TEST_CASE("WITHIN follows the clock when rows are ordered by processing time") {
  MatchSpec spec = run_then_b(Skip::Kind::to_next_row, 100);
  spec.time_column.reset();
  OperatorHarness match{make_match_recognize(spec), types()};
  match.push("+I 1 1 FALSE | +I 2 2 FALSE");
  match.set_clock(50);
  match.push("+I 1 3 FALSE");
  match.set_clock(100);
  CHECK(match.state_entries() == 1);
  CHECK(match.push("+I 1 4 TRUE") == "+I 3 4");
}

TEST_CASE("a long run is one attempt if only its first row can start a match") {
  OperatorHarness match{make_match_recognize(run_then_b(Skip::Kind::past_last_row)), types()};
  CHECK(match.push(run_of(2 * max_attempts)).empty());
  CHECK(match.push("+I 1 99999 TRUE") == "+I 0 99999");
}

TEST_CASE("matches come in the order of the rows that end them, and few are held at a time") {
  constexpr RowIndex max_rows = 8;
  OperatorHarness match{make_match_recognize(run_then_b(Skip::Kind::to_next_row)), types(), {}, max_rows};
  CHECK(match.push("+I 1 1 FALSE | +I 1 2 FALSE | +I 1 3 TRUE | +I 2 4 FALSE | +I 2 5 TRUE") ==
        "+I 1 3 | +I 2 3 | +I 4 5");

  const auto row_for_each_key = [](std::string_view rest) {
    std::string changes;
    for (int key = 10; key < 30; ++key)
      changes = joined(changes, "+I " + std::to_string(key) + std::string{rest});
    return changes;
  };
  for (RowIndex attempts = 0; attempts < max_rows; ++attempts) match.push(row_for_each_key(" 6 FALSE"));
  CHECK(std::ranges::count(match.push(row_for_each_key(" 7 TRUE")), '+') == 20 * ptrdiff_t{max_rows});
  CHECK(match.largest_batch() <= 2 * max_rows);
}

TEST_CASE("too many unfinished matches are an error") {
  OperatorHarness match{make_match_recognize(run_then_b(Skip::Kind::to_next_row)), types()};
  CHECK_THROWS_WITH(match.push(run_of(max_attempts + 1)),
                    Catch::Contains("more than 10000 unfinished matches"));
}

}  // namespace
}  // namespace weir::test
