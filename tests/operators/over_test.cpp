#include "operators/over/over.hpp"

#include <algorithm>
#include <map>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/operators/aggregate_model.hpp"
#include "tests/operators/harness.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

std::optional<double> random_offset(int64_t least, int64_t most) {
  return draw(0, 2) == 0 ? std::nullopt : std::optional{static_cast<double>(draw(least, most))};
}

Frame::Unit random_unit() { return draw_bool() ? Frame::Unit::rows : Frame::Unit::range; }

OverSpec spec_for(const Frame& frame) {
  OverSpec spec{.input = Row::types(),
                .partition = {0},
                .order = {{2}},
                .calls = {{{"COUNT", {}, Type::bigint()}, frame}}};
  for (const AggregateCall& call : random_calls(true)) spec.calls.push_back({call, frame});
  return spec;
}

Table model(const OverSpec& spec, std::vector<Row> rows) {
  const Millis direction = spec.order.front().descending ? -1 : 1;
  std::multimap<std::pair<std::optional<int64_t>, Millis>, Row> sorted;
  for (const Row& row : rows) sorted.insert({{row.key, row.time * direction}, row});
  std::ranges::transform(sorted, rows.begin(), [](const auto& item) { return item.second; });
  Table table;
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    std::string text = rows[row].text();
    for (const auto& [call, frame] : spec.calls) {
      std::vector<Row> seen;
      for (int64_t other = 0; other < std::ssize(rows); ++other) {
        const auto distance = static_cast<double>(
            frame.unit == Frame::Unit::rows ? other - row : (rows[other].time - rows[row].time) * direction);
        const bool within =
            distance >= frame.start.value_or(distance) && distance <= frame.end.value_or(distance);
        if (within && rows[other].key == rows[row].key) seen.push_back(rows[other]);
      }
      text += naive_results({&call, 1}, seen);
    }
    ++table[text];
  }
  return table;
}

}  // namespace

TEST_CASE("OVER in batch mode agrees with computing each frame afresh") {
  check_property([] {
    OverSpec spec = spec_for({random_unit(), random_offset(-3, 3), random_offset(-3, 3)});
    spec.order.front().descending = draw_bool();
    OperatorHarness over{make_batch_over(spec), Row::types()};
    RandomInput input;
    std::string story;
    for (int64_t steps = draw(1, 8); steps > 0; --steps) {
      const std::string changes = several([&] { return input.insert(Row::random(draw(0, 5))); });
      story += '\n' + changes;
      over.push(changes);
    }
    require_equal(text_of(table_of(over.end())), text_of(model(spec, input.rows)), story);
  });
}

TEST_CASE("OVER in event time agrees with computing each frame afresh, and frees a bounded RANGE") {
  check_property([] {
    const Frame frame{random_unit(), random_offset(-4, 0)};
    const OverSpec spec = spec_for(frame);
    OperatorHarness over{make_event_time_over(spec), Row::types()};
    std::vector<Row> in_time;
    std::string story;
    std::string output;
    Millis watermark = 0;
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      const std::string changes = several([&] {
        watermark += draw(0, 1);
        const Row row = Row::random(watermark + (frame.start ? 1 : -1));
        if (row.time > watermark) in_time.push_back(row);
        return fmt::format("@{} | +I {}", watermark, row.text());
      });
      story += '\n' + changes;
      over.push(changes);
      if (draw_bool()) output = joined(output, over.watermark(watermark));
    }
    output = joined(output, over.watermark(1000));
    require_equal(text_of(table_of(output)), text_of(model(spec, in_time)), story);
    if (frame.unit == Frame::Unit::range && frame.start) require_empty_state(over);
  });
}

TEST_CASE("which rows a bounded OVER finds late does not depend on where batches end") {
  check_property([] {
    const OverSpec spec = spec_for({random_unit(), static_cast<double>(draw(-4, 0))});
    OperatorHarness whole{make_event_time_over(spec), Row::types(), {}, 100};
    OperatorHarness singly{make_event_time_over(spec), Row::types(), {}, 1};
    std::string changes;
    std::string expected;
    Millis watermark = 0;
    for (int64_t steps = draw(1, 40); steps > 0; --steps) {
      watermark += draw(0, 2);
      const std::string change = "+I " + Row::random(watermark - draw(0, 8)).text();
      changes = joined(changes, fmt::format("@{} | {}", watermark, change));
      expected = joined(expected, singly.watermark(watermark));
      singly.push(change);
    }
    whole.push(changes);
    require_equal(whole.end(), joined(expected, singly.end()), changes);
    require_equal(std::to_string(whole.late_rows()), std::to_string(singly.late_rows()), changes);
  });
}

TEST_CASE("OVER by value follows any changelog, and forgets what is retracted") {
  check_property([] {
    const OverSpec spec = spec_for({random_unit()});
    OperatorHarness over{make_revising_over(spec), Row::types()};
    RandomInput input;
    Table table;
    std::string story;
    for (int64_t steps = draw(1, 8); steps > 0; --steps) {
      const std::string changes = several([&] { return input.change(true); });
      story += '\n' + changes;
      apply_changes(table, over.push(changes));
      require_equal(text_of(table), text_of(model(spec, input.rows)), story);
    }
    apply_changes(table, over.push(input.retract_all()));
    require_equal(text_of(table), "", story);
    require_empty_state(over);
  });
}

TEST_CASE("a RANGE in processing time follows the clock, and is freed by it") {
  const OverCall sum{{"SUM", {1}, Type::bigint()}, {Frame::Unit::range, -10}};
  OperatorHarness over{make_processing_time_over({Row::types(), {0}, {{2}}, {sum}}), Row::types()};
  CHECK(over.push("+I 1 1 0 | +I 1 2 0") == "+I 1 1 0 1 | +I 1 2 0 3");
  over.set_clock(10);
  CHECK(over.push("+I 1 4 0") == "+I 1 4 0 7");
  over.set_clock(11);
  CHECK(over.push("+I 1 8 0") == "+I 1 8 0 12");
  over.set_clock(100);
  CHECK(over.state_entries() == 0);
}

TEST_CASE("in batch mode a large value leaves no trace in the frames after it") {
  const std::vector<Type> types{Type::float64()};
  const OverCall sum{{"SUM", {0}, Type::float64()}, {Frame::Unit::rows, -1}};
  OperatorHarness over{make_batch_over({types, {}, {{.column = 0, .descending = true}}, {sum}}), types};
  over.push("+I 1e20 | +I 2 | +I 1");
  CHECK(over.end() == "+I 1.0E20 1.0E20 | +I 2.0 1.0E20 | +I 1.0 3.0");
}

}  // namespace weir::test
