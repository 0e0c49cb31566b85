#include <random>

#include <catch2/catch.hpp>

#include "state/keyed_state.hpp"
#include "tests/support/changelog.hpp"

namespace weir::test {
namespace {

/// Many rows of few values, among which are those whose bytes are most like NULL's.
Batch recurring_rows() {
  const std::vector<std::vector<std::string>> values{{"NULL", "0", "-9223372036854775808", "7"},
                                                     {"NULL", "a", "twelve-bytes", "more-than-twelve-bytes"},
                                                     {"NULL", "0.0", "-0.0", "nan"},
                                                     {"NULL", "TRUE", "FALSE"}};
  std::mt19937 engine{Catch::rngSeed()};
  std::string text;
  for (int row = 0; row < 2000; ++row) {
    text += row == 0 ? "+I" : " | +I";
    for (const auto& choices : values) text += ' ' + choices[engine() % choices.size()];
  }
  const Batch batch = changelog({Type::bigint(), Type::string(), Type::float64(), Type::boolean()}, text);
  return batch.select(batch.rows().filter([](RowIndex row) { return row % 3 != 0; }));
}

}  // namespace

TEST_CASE("keys that recur in a batch are those that their rows have alone") {
  const Batch batch = recurring_rows();
  const auto parts = GENERATE(values<std::vector<int>>({{}, {0}, {1}, {2}, {3}, {0, 1}, {3, 2, 1, 0}}));
  const std::vector<Column> columns = batch.columns_at(parts);
  Keys keys;
  keys.assign(columns, batch.rows());
  KeyedState state{{}};
  std::vector<Entry> entries;
  state.find_or_add(keys, entries);

  REQUIRE(keys.size() == batch.size());
  Keys alone;
  for (RowIndex i = 0; i < batch.size(); ++i) {
    alone.assign(columns, batch.rows().slice(i, 1));
    REQUIRE(keys[i].bytes == alone[0].bytes);
    REQUIRE(keys[i].hash == alone[0].hash);
    REQUIRE(entries[i].key().bytes == alone[0].bytes);
  }
}

}  // namespace weir::test
