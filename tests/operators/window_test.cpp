#include <algorithm>
#include <map>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "operators/window/window_spec.hpp"
#include "tests/operators/aggregate_model.hpp"
#include "tests/operators/harness.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

using Kind = WindowShape::Kind;
using Bounds = std::pair<Millis, Millis>;

WindowShape random_shape() {
  const auto kind = static_cast<Kind>(draw(0, 3));
  const Millis step = draw(1, 4);
  const Millis size = kind == Kind::hop ? draw(1, 12) : kind == Kind::cumulate ? step * draw(1, 4) : step;
  return {kind, size, step, kind == Kind::session ? 0 : draw(-5, 5)};
}

std::vector<Bounds> windows_of(const WindowShape& shape, Millis time) {
  std::vector<Bounds> windows;
  const bool cumulates = shape.kind == Kind::cumulate;
  const Millis stride = cumulates ? shape.size : shape.step;
  for (Millis start = shape.offset - (50 * stride); start <= time; start += stride) {
    for (Millis size = cumulates ? shape.step : shape.size; size <= shape.size; size += shape.step) {
      if (time < start + size) windows.emplace_back(start, start + size);
    }
  }
  return windows;
}

std::string text_of(Bounds window) {
  return fmt::format(" {} {} {}", window.first, window.second, window.second - 1);
}

/// Keeps the rows of every window.
class Model {
public:
  explicit Model(const WindowShape& shape) : shape_{shape} {}

  void add(const Row& row, Millis watermark) {
    if (!shape_.is_aligned()) return add_to_session(row, watermark);
    change(row, watermark, [&](std::vector<Row>& rows) { rows.push_back(row); });
  }
  void retract(const Row& row, Millis watermark) {
    change(row, watermark, [&](std::vector<Row>& rows) { rows.erase(std::ranges::find(rows, row)); });
  }

  uint64_t late() const { return late_; }

  Table results(std::span<const AggregateCall> calls) const {
    Table table;
    for (const auto& [window, rows] : windows_) {
      if (!rows.empty()) ++table[window.first + naive_results(calls, rows) + text_of(window.second)];
    }
    return table;
  }
  Table rows() const {
    Table table;
    for (const auto& [window, rows] : windows_) {
      for (const Row& row : rows) ++table[row.text() + text_of(window.second)];
    }
    return table;
  }

private:
  template <class Change>
  void change(const Row& row, Millis watermark, Change apply) {
    const std::vector<Bounds> windows = windows_of(shape_, row.time);
    bool counted = windows.empty();
    for (const Bounds& window : windows) {
      if (window.second - 1 <= watermark) continue;
      const std::pair key{key_text(row), window};
      apply((windows_.contains(key) ? windows_.find(key) : windows_.insert({key, {}}))->second);
      counted = true;
    }
    late_ += counted ? 0 : 1;
  }

  void add_to_session(const Row& row, Millis watermark) {
    Bounds joined{row.time, row.time + shape_.size};
    std::vector<Row> rows{row};
    std::erase_if(windows_, [&](const auto& session) {
      const auto [start, end] = session.first.second;
      const bool closed = row.time <= watermark && end - 1 <= watermark;
      if (session.first.first != key_text(row) || closed || start > row.time + shape_.size || end < row.time)
        return false;
      joined = {std::min(joined.first, start), std::max(joined.second, end)};
      rows.insert(rows.end(), session.second.begin(), session.second.end());
      return true;
    });
    if (joined.second - 1 <= watermark) {
      ++late_;
    } else {
      windows_.insert({{key_text(row), joined}, rows});
    }
  }

  WindowShape shape_;
  std::multimap<std::pair<std::string, Bounds>, std::vector<Row>> windows_;
  uint64_t late_ = 0;
};

/// Feeds both with rows around a rising watermark, and returns the output. `story` gets the input.
std::string run_both(OperatorHarness& hosted, Model& model, bool retracts, std::string& story) {
  std::string output;
  std::vector<Row> present;
  Millis watermark = -10;
  for (int64_t steps = draw(1, 15); steps > 0; --steps) {
    const std::string changes = several([&] {
      watermark += draw(0, 1);
      const bool removes = retracts && !present.empty() && draw(0, 2) == 0;
      const Row row =
          removes ? present[draw(0, std::ssize(present) - 1)] : Row::random(watermark + draw(-6, 4));
      if (removes) {
        present.erase(std::ranges::find(present, row));
        model.retract(row, watermark);
      } else {
        model.add(present.emplace_back(row), watermark);
      }
      const std::string mark = row.time <= watermark ? fmt::format("@{}", watermark) : "";
      return joined(mark, (removes ? "-D " : "+I ") + row.text());
    });
    story += '\n' + changes;
    output = joined(output, hosted.push(changes));
    if (draw_bool()) output = joined(output, hosted.watermark(watermark));
  }
  return joined(output, hosted.watermark(1000));
}

WindowAggregateSpec counting(WindowSpec window) {
  return {.window = std::move(window),
          .input = Row::types(),
          .window_time = Type::timestamp(3),
          .keys = {0},
          .aggregates = {{"COUNT", {}, Type::bigint()}}};
}

}  // namespace

TEST_CASE("window aggregates agree with keeping every window's rows, and free closed windows") {
  check_property([] {
    const WindowShape shape = random_shape();
    WindowAggregateSpec spec = counting({.shape = shape, .time_column = 2});
    spec.input_retracts = shape.is_aligned() && draw_bool();
    spec.aggregates = random_calls(shape.kind == Kind::tumble && !spec.input_retracts);
    OperatorHarness windows{make_window_aggregate(spec), Row::types()};
    Model model{shape};
    std::string story =
        fmt::format("kind {} {} {} {}", static_cast<int>(shape.kind), shape.size, shape.step, shape.offset);
    const std::string output = run_both(windows, model, spec.input_retracts, story);
    require_equal(text_of(table_of(output)), text_of(model.results(spec.aggregates)), story);
    require_equal(std::to_string(windows.late_rows()), std::to_string(model.late()), story);
    require_empty_state(windows);
  });
}

TEST_CASE("SESSION gives each row that is in time the bounds of its session") {
  check_property([] {
    const WindowShape shape{Kind::session, draw(1, 4)};
    OperatorHarness table{
        make_window_table({{.shape = shape, .time_column = 2}, Row::types(), Type::timestamp(3), {0}}),
        Row::types()};
    Model model{shape};
    std::string story;
    const std::string output = run_both(table, model, false, story);
    require_equal(text_of(table_of(output)), text_of(model.rows()), story);
    require_empty_state(table);
  });
}

TEST_CASE("TUMBLE, HOP and CUMULATE copy each row into its windows") {
  check_property([] {
    const WindowShape shape = random_shape();
    if (!shape.is_aligned()) return;
    OperatorHarness table{
        make_window_table({{.shape = shape, .time_column = 2}, Row::types(), Type::timestamp(3)}),
        Row::types()};
    Model model{shape};
    const std::string changes = several([&] {
      const Row row = Row::random(draw(-20, 20));
      model.add(row, start_of_time);
      return "+I " + row.text();
    });
    require_equal(text_of(table_of(table.push(changes))), text_of(model.rows()), changes);
  });
}

TEST_CASE("windows in processing time close by the clock, and at the end of input") {
  OperatorHarness hop{make_window_aggregate(counting({{Kind::hop, 20, 10}, WindowTiming::processing})),
                      Row::types()};
  hop.set_clock(5);
  hop.push("+I 1 0 0");
  CHECK(hop.set_clock(9).empty());
  hop.push("+I 1 0 0");
  CHECK(hop.set_clock(10) == "+I 1 2 -10 10 9");
  hop.push("+I 1 0 0");
  CHECK(hop.end() == "+I 1 3 0 20 19 | +I 1 1 10 30 29");
  CHECK(hop.state_entries() == 0);

  OperatorHarness sessions{make_window_aggregate(counting({{Kind::session, 10}, WindowTiming::processing})),
                           Row::types()};
  sessions.push("+I 1 0 0");
  sessions.set_clock(8);
  sessions.push("+I 1 0 0");
  CHECK(sessions.set_clock(18).empty());
  CHECK(sessions.set_clock(19) == "+I 1 2 0 18 17");
}

TEST_CASE("no window in a repeated hour closes during its first pass") {
  const WindowClock clock{TimeZone::named("America/New_York")};
  constexpr Millis clocks_go_back = 1'762'063'200'000;
  const Millis one_o_clock = clock.reading(clocks_go_back);
  CHECK(clock.closed_until(clocks_go_back - (30 * millis_per_minute)) == one_o_clock);
  CHECK(clock.closed_until(clocks_go_back + (30 * millis_per_minute) - 1) ==
        one_o_clock + (30 * millis_per_minute));
}

}  // namespace weir::test
