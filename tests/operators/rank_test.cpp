#include "operators/rank/rank.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <catch2/catch.hpp>

#include "operators/limit.hpp"
#include "operators/rank/qualifier.hpp"
#include "operators/set_operation.hpp"
#include "operators/sort.hpp"
#include "tests/operators/harness.hpp"
#include "tests/operators/random_rows.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

RankSpec random_spec() {
  RankSpec spec{.types = Row::types(), .key = {0}, .newest_first = draw_bool(), .first = draw(1, 2)};
  if (draw(0, 3) > 0) spec.order = {{.column = 1, .descending = draw_bool()}};
  spec.last = spec.first + draw(0, 2);
  spec.emit_rank = draw_bool();
  return spec;
}

Table model(const RankSpec& spec, std::vector<Row> rows) {
  if (spec.newest_first) std::ranges::reverse(rows);
  for (const SortColumn& by : std::views::reverse(spec.order)) {
    std::ranges::stable_sort(rows, {}, [&](const Row& row) {
      return (by.descending ? -1 : 1) * (by.column == 1 ? row.value : row.time);
    });
  }
  Table table;
  std::map<std::pair<std::optional<int64_t>, Millis>, int64_t> ranks;
  for (const Row& row : rows) {
    const int64_t rank = ++ranks[{row.key, spec.key.size() > 1 ? row.time : 0}];
    if (rank >= spec.first && rank <= spec.last)
      ++table[row.text() + (spec.emit_rank ? " " + std::to_string(rank) : "")];
  }
  return table;
}

std::string inserts_of(const std::vector<Row>& rows) {
  std::string changes;
  for (const Row& row : rows) changes = joined(changes, "+I " + row.text());
  return changes;
}

}  // namespace

TEST_CASE("rows that are dropped before a Top-N would have changed nothing") {
  size_t dropped = 0;
  check_property([&] {
    RankSpec spec = random_spec();
    spec.order = {{.column = 1, .descending = draw_bool()}};
    if (draw_bool()) spec.key.clear();
    RandomInput input;
    std::string changes;
    for (int64_t rows = draw(1, 300); rows > 0; --rows) changes = joined(changes, input.change(false));
    const std::string qualified = OperatorHarness{make_qualifier(spec), Row::types(), {}, 300}.push(changes);
    dropped += changes.size() - qualified.size();
    const auto ranked = [&](const std::string& rows) {
      return OperatorHarness{make_rank(spec), Row::types()}.push(rows);
    };
    require_equal(ranked(qualified), ranked(changes), changes);
  });
  CHECK(dropped > 0);
}

TEST_CASE("Top-N agrees with sorting after every flush, and forgets what is retracted") {
  check_property([] {
    RankSpec spec = random_spec();
    spec.updating_input = draw_bool();
    if (draw_bool()) spec.emission = MiniBatch{.rows = draw(1, 10), .latency = 1000};
    OperatorHarness rank{make_rank(spec), Row::types()};
    RandomInput input;
    Table table;
    std::string story;
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      const std::string changes = several([&] { return input.change(spec.updating_input); });
      story += '\n' + changes;
      apply_changes(table, rank.push(changes));
      if (draw_bool()) continue;
      apply_changes(table, rank.flush());
      require_equal(text_of(table), text_of(model(spec, input.rows)), story);
    }
    if (!spec.updating_input) return;
    apply_changes(table, rank.push(input.retract_all()));
    apply_changes(table, rank.flush());
    require_equal(text_of(table), "", story);
    require_empty_state(rank);
  });
}

TEST_CASE("a Top-N of rows that only move up agrees with sorting, though it forgets the rest") {
  check_property([] {
    RankSpec spec = random_spec();
    // The time stands for a row's own key, and settles ties.
    spec.order = {{.column = 1, .descending = true}, {.column = 2}};
    spec.updating_input = spec.only_moves_up = true;
    spec.newest_first = false;
    if (draw_bool()) spec.emission = MiniBatch{.rows = draw(1, 10), .latency = 1000};
    OperatorHarness rank{make_rank(spec), Row::types(), {}, 100};
    std::vector<Row> rows;
    const auto change = [&] {
      const auto index = static_cast<size_t>(draw(0, std::ssize(rows)));
      if (index == rows.size())
        return "+I " + rows.emplace_back(Row{draw(1, 2), draw(0, 3), std::ssize(rows)}).text();
      const std::string before = "-U " + rows[index].text();
      rows[index].value += draw(0, 2);
      return joined(before, "+U " + rows[index].text());
    };
    Table table;
    std::string story;
    for (int64_t steps = draw(1, 30); steps > 0; --steps) {
      const std::string changes = several(change);
      story += '\n' + changes;
      apply_changes(table, rank.push(changes));
      apply_changes(table, rank.flush());
      require_equal(text_of(table), text_of(model(spec, rows)), story);
    }
  });
}

TEST_CASE("window Top-N ranks the rows that were not late, and frees closed windows") {
  check_property([] {
    RankSpec spec = random_spec();
    spec.key = {0, 2};
    spec.emission = RankSpec::AtWindowClose{.window_end_column = 2};
    OperatorHarness rank{make_rank(spec), Row::types()};
    std::vector<Row> in_time;
    std::string output;
    Millis watermark = 0;
    for (int64_t steps = draw(1, 10); steps > 0; --steps) {
      const std::string changes = several([&] {
        watermark += draw(0, 1);
        const Row row = Row::random(watermark);
        if (row.time - 1 > watermark) in_time.push_back(row);
        return "@" + std::to_string(watermark) + " | +I " + row.text();
      });
      output = joined(output, rank.push(changes));
      output = joined(output, rank.watermark(watermark));
    }
    require_equal(text_of(table_of(joined(output, rank.end()))), text_of(model(spec, in_time)));
    require_empty_state(rank);
  });
}

TEST_CASE("window Top-N in processing time frees a window once much later ones get rows") {
  constexpr Millis lag = RankSpec::PassingWindows::longest_lag;
  RankSpec spec{.types = Row::types(), .key = {2}, .order = {{.column = 1}}};
  spec.passing_windows = {.start_column = 2, .end_column = 2};
  OperatorHarness least{make_rank(spec), Row::types()};
  CHECK(least.push("+I 1 5 1000") == "+I 1 5 1000");
  CHECK(least.set_clock(100 * lag).empty());
  CHECK(least.watermark(100 * lag).empty());
  CHECK(least.push("+I 1 4 1000") == "-U 1 5 1000 | +U 1 4 1000");

  for (Millis end = 2 * lag; end < 20 * lag; end += lag) least.push("+I 1 5 " + std::to_string(end));
  CHECK(least.state_entries() == 1);
  CHECK(least.push("+I 1 3 1000").empty());
}

TEST_CASE("a mini-batch of deduplication emits one change per key when its latency is up") {
  const RankSpec spec{
      .types = Row::types(), .key = {0}, .newest_first = true, .emission = MiniBatch{100, 50}};
  OperatorHarness latest{make_rank(spec), Row::types()};
  CHECK(latest.push("+I 1 1 0 | +I 1 2 0").empty());
  CHECK(latest.set_clock(49).empty());
  CHECK(latest.set_clock(50) == "+I 1 2 0");
  CHECK(latest.push("+I 1 3 0 | +I 1 4 0").empty());
  CHECK(latest.flush() == "-U 1 2 0 | +U 1 4 0");
}

TEST_CASE("a Top-1 whose -U nobody needs passes on the rows that take the lead") {
  const RankSpec spec{
      .types = Row::types(), .key = {0}, .order = {{1}}, .emit_rank = true, .emit_update_before = false};
  OperatorHarness best{make_rank(spec), Row::types()};
  CHECK(best.push("+I 1 5 0 | +I 1 6 0 | +I 2 9 0 | +I 1 4 0") == "+I 1 5 0 1 | +I 2 9 0 1 | +U 1 4 0 1");
  CHECK(best.push("+I 1 4 1 | +I 2 8 1") == "+U 2 8 1 1");
}

TEST_CASE("a mini-batch of deduplication ends after its rows, wherever batches end") {
  const RankSpec spec{.types = Row::types(), .key = {0}, .newest_first = true, .emission = MiniBatch{2, 50}};
  OperatorHarness latest{make_rank(spec), Row::types()};
  CHECK(latest.push("+I 1 1 0 | +I 1 2 0 | +I 1 3 0") == "+I 1 2 0");
  CHECK(latest.push("+I 1 4 0 | +I 1 5 0") == "-U 1 2 0 | +U 1 4 0");
}

TEST_CASE("a quota lasts as long as its partition has rows, and NULL admits none") {
  const RankSpec spec{
      .types = Row::types(), .key = {0}, .last = 9, .quota_column = 1, .updating_input = true};
  OperatorHarness top{make_rank(spec), Row::types()};
  CHECK(top.push("+I 1 NULL 0 | +I 2 -1 0 | -D 2 -1 0").empty());
  CHECK(top.state_entries() == 0);
  CHECK(top.push("+I 1 1 0 | +I 1 2 1") == "+I 1 1 0");
  CHECK(top.push("-D 1 2 1 | -D 1 1 0 | +I 1 2 2 | +I 1 2 3") == "-D 1 1 0 | +I 1 2 2 | +I 1 2 3");
}

TEST_CASE("the first row of each key passes, and no other") {
  OperatorHarness first{make_first_row({0}), Row::types()};
  CHECK(first.push("+I 1 1 0 | +I NULL 2 0 | +I 1 3 0") == "+I 1 1 0 | +I NULL 2 0");
  CHECK(first.push("+I NULL 4 0 | +I 2 5 0") == "+I 2 5 0");
}

TEST_CASE("normalising gives exact retractions for upserts and repeated events") {
  OperatorHarness normalize{make_normalize(Row::types(), {0}, true), Row::types()};
  CHECK(normalize.push("+U 1 1 0 | +I 1 1 0 | +U 1 2 0") == "+I 1 1 0 | -U 1 1 0 | +U 1 2 0");
  CHECK(normalize.push("-U 1 1 0 | +U 1 2 0").empty());
  CHECK(normalize.push("-U 1 2 0 | +U 2 2 0") == "-D 1 2 0 | +I 2 2 0");
  CHECK(normalize.push("-D 2 NULL NULL | -D 2 NULL NULL") == "-D 2 2 0");
  CHECK(normalize.state_entries() == 0);
}

TEST_CASE("a sort by time emits the rows that were not late, in a stable order") {
  check_property([] {
    OperatorHarness sort{make_time_sort({.types = Row::types(), .time_column = 2, .then_by = {{1}}}),
                         Row::types()};
    std::vector<Row> in_time;
    std::string output;
    Millis watermark = 0;
    for (int64_t steps = draw(1, 10); steps > 0; --steps) {
      output = joined(output, sort.watermark(watermark += draw(0, 2)));
      output += sort.push(several([&] {
        const Row row = Row::random(watermark);
        if (row.time > watermark) in_time.push_back(row);
        return "+I " + row.text();
      }));
    }
    std::ranges::stable_sort(in_time, {}, [](const Row& row) { return std::pair{row.time, row.value}; });
    require_equal(joined(output, sort.end()), inserts_of(in_time));
    require_empty_state(sort);
  });
}

TEST_CASE("a sort is stable, and places NULL as asked") {
  OperatorHarness sort{make_sort(Row::types(), {{.column = 0, .descending = true, .nulls_first = true}}),
                       Row::types()};
  CHECK(sort.push("+I 1 1 0 | +I NULL 2 0 | +I 2 3 0 | +I 1 0 0").empty());
  CHECK(sort.end() == "+I NULL 2 0 | +I 2 3 0 | +I 1 1 0 | +I 1 0 0");
}

TEST_CASE("a limit counts across batches, and then wants no more") {
  OperatorHarness limit{make_limit(1, 2), {Type::bigint()}};
  CHECK(limit.push("+I 1 | +I 2") == "+I 2");
  CHECK(limit.hosted().wants_input());
  CHECK(limit.push("+I 3 | +I 4") == "+I 3");
  CHECK_FALSE(limit.hosted().wants_input());
}

TEST_CASE("INTERSECT and EXCEPT agree with counting copies, and forget what is retracted") {
  check_property([] {
    const SetOperationSpec spec{static_cast<SetOperationSpec::Kind>(draw(0, 1)), draw_bool(), Row::types()};
    OperatorHarness operation{make_set_operation(spec), Row::types(), Row::types()};
    RandomInput left;
    RandomInput right;
    Table table;
    for (int64_t steps = draw(1, 30); steps > 0; --steps) {
      apply_changes(table, operation.push(several([&] { return left.change(true); }), Port::left));
      apply_changes(table, operation.push(several([&] { return right.change(true); }), Port::right));
    }
    Table expected;
    for (const Row& row : left.rows) {
      const int most = spec.all ? INT32_MAX : 1;
      const int ours = std::min(static_cast<int>(std::ranges::count(left.rows, row)), most);
      const int common = std::min(static_cast<int>(std::ranges::count(right.rows, row)), ours);
      const int copies = spec.kind == SetOperationSpec::Kind::intersect ? common : ours - common;
      if (copies > 0) expected[row.text()] = copies;
    }
    require_equal(text_of(table), text_of(expected));
    apply_changes(table, operation.push(left.retract_all(), Port::left));
    apply_changes(table, operation.push(right.retract_all(), Port::right));
    require_equal(text_of(table), "");
    require_empty_state(operation);
  });
}

}  // namespace weir::test
