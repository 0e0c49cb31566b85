#include "operators/aggregate/group_by.hpp"

#include <map>

#include <catch2/catch.hpp>

#include "tests/operators/aggregate_model.hpp"
#include "tests/operators/harness.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

GroupBySpec random_spec() {
  const bool retracts = draw_bool();
  return {
      .input = Row::types(), .keys = {0}, .aggregates = random_calls(!retracts), .input_retracts = retracts};
}

Table model(const GroupBySpec& spec, const std::vector<Row>& rows) {
  std::map<std::string, std::vector<Row>> groups;
  for (const Row& row : rows) groups[key_text(row)].push_back(row);
  Table table;
  for (const auto& [key, members] : groups) ++table[key + naive_results(spec.aggregates, members)];
  return table;
}

OperatorHarness grouped(const AggregateCall& call, const Type& argument, GroupBySpec spec = {}) {
  spec.input = {Type::string(), argument};
  spec.keys = {0};
  spec.aggregates = {call};
  spec.input_retracts = true;
  return {make_group_by(spec), spec.input};
}

}  // namespace

TEST_CASE("GROUP BY agrees with computing afresh, and forgets what is retracted") {
  check_property([] {
    GroupBySpec spec = random_spec();
    if (draw_bool()) spec.mini_batch = MiniBatch{.rows = draw(1, 10), .latency = 1000};
    OperatorHarness groups{make_group_by(spec), Row::types()};
    RandomInput input;
    Table table;
    std::string story;
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      const std::string changes = several([&] { return input.change(spec.input_retracts); });
      story += '\n' + changes;
      apply_changes(table, groups.push(changes));
      apply_changes(table, groups.flush());
      require_equal(text_of(table), text_of(model(spec, input.rows)), story);
    }
    if (!spec.input_retracts) return;
    apply_changes(table, groups.push(input.retract_all()));
    apply_changes(table, groups.flush());
    require_equal(text_of(table), "", story);
    require_empty_state(groups);
  });
}

TEST_CASE("the changelog of GROUP BY does not depend on where batches end") {
  check_property([] {
    GroupBySpec spec = random_spec();
    spec.emit_update_before = draw_bool();
    spec.at_end = draw(0, 3) == 0 && !spec.input_retracts;
    if (draw_bool()) spec.mini_batch = MiniBatch{.rows = draw(1, 10), .latency = 1000};
    OperatorHarness whole{make_group_by(spec), Row::types(), {}, 100};
    OperatorHarness singly{make_group_by(spec), Row::types(), {}, 1};
    RandomInput input;
    std::string changes;
    std::string expected;
    for (int64_t steps = draw(1, 40); steps > 0; --steps) {
      const std::string change = input.change(spec.input_retracts);
      changes = joined(changes, change);
      expected = joined(expected, singly.push(change));
    }
    const std::string output = whole.push(changes);
    require_equal(joined(output, whole.end()), joined(expected, singly.end()), changes);
  });
}

TEST_CASE("large batches with few or many keys give what single rows give") {
  const int keys = GENERATE(1, 7, 2000);
  const std::string stem = GENERATE("k", "a_key_too_long_to_be_inline_");
  OperatorHarness whole = grouped({"SUM", {1}, Type::bigint()}, Type::bigint());
  OperatorHarness singly = grouped({"SUM", {1}, Type::bigint()}, Type::bigint());
  std::string changes;
  std::string expected;
  for (int row = 0; row < 3000; ++row) {
    const std::string change =
        (row % 3 == 2 ? "-D " : "+I ") + stem + std::to_string(row * row % keys) + " 1";
    changes = joined(changes, change);
    expected = joined(expected, singly.push(change));
  }
  CHECK(whole.push(changes) == expected);
}

TEST_CASE("a retraction from a group that is not there is ignored") {
  OperatorHarness sum = grouped({"SUM", {1}, Type::bigint()}, Type::bigint());
  CHECK(sum.push("-D a 1 | +I a 2 | -D b 1") == "+I a 2");
  CHECK(sum.push("-D a 9 | +I a 3") == "-D a 2 | +I a 3");
  CHECK(sum.state_entries() == 1);
}

TEST_CASE("a mini-batch ends after its latency, with only the net change") {
  OperatorHarness sum =
      grouped({"SUM", {1}, Type::bigint()}, Type::bigint(), {.mini_batch = MiniBatch{100, 50}});
  CHECK(sum.push("+I a 1 | +I b 1 | +I a 2 | -D b 1").empty());
  CHECK(sum.set_clock(49).empty());
  CHECK(sum.set_clock(50) == "+I a 3");
  CHECK(sum.push("+I a 4 | -D a 4").empty());
  CHECK(sum.flush().empty());
}

TEST_CASE("a sum is checked when it is emitted, not on the way") {
  const AggregateCall call{"SUM", {1}, Type::tinyint()};
  OperatorHarness at_end = grouped(call, Type::tinyint(), {.at_end = true});
  at_end.push("+I a 100 | +I a 100 | +I a -99");
  CHECK(at_end.end() == "+I a 101");
  CHECK_THROWS_WITH(grouped(call, Type::tinyint()).push("+I a 100 | +I a 100"), Catch::Contains("TINYINT"));
  CHECK(grouped(call, Type::tinyint(), {.overflow = Overflow::flink}).push("+I a 100 | +I a 100") ==
        "+I a 100 | -U a 100 | +U a -56");
}

TEST_CASE("lists are emitted in large batches only while they are short") {
  const GroupBySpec spec{.input = {Type::bigint(), Type::string()},
                         .keys = {0},
                         .aggregates = {{"ARRAY_AGG", {1}, Type::array(Type::string())}},
                         .emit_update_before = false};
  constexpr int rows = 500;
  OperatorHarness lists{make_group_by(spec), spec.input, {}, rows};
  const int keys = GENERATE_COPY(1, +rows);
  std::string changes;
  for (int row = 0; row < rows; ++row) changes = joined(changes, "+I " + std::to_string(row % keys) + " a");
  lists.push(changes);
  CHECK((keys == 1 ? lists.largest_batch() < 50 : lists.largest_batch() == rows));
}

TEST_CASE("a sum recovers when an infinity is retracted") {
  OperatorHarness sum =
      grouped({"SUM", {1}, Type::float64()}, Type::float64(), {.emit_update_before = false});
  CHECK(sum.push("+I a 1 | +I a inf | -D a inf") == "+I a 1.0 | +U a Infinity | +U a 1.0");
}

}  // namespace weir::test
