#include "operators/join/join.hpp"

#include <algorithm>
#include <array>

#include <catch2/catch.hpp>

#include "expressions/functions/registry.hpp"
#include "tests/operators/harness.hpp"
#include "tests/operators/random_rows.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

using Pairing = std::function<bool(const Row& left, const Row& right)>;

JoinSpec spec_of(JoinKind kind, bool updating = false) {
  const JoinInput input{.types = Row::types(), .key = {0}, .updating = updating};
  return {.kind = kind, .left = input, .right = input};
}

JoinSpec random_spec(JoinKind last_kind, bool updating) {
  JoinSpec spec = spec_of(static_cast<JoinKind>(draw(0, static_cast<int64_t>(last_kind))), updating);
  if (draw_bool()) spec.null_safe_key_parts = {0};
  if (draw_bool()) {
    spec.condition =
        builtin_functions().resolve("<=", {column_ref(1, Type::bigint()), column_ref(4, Type::bigint())}, {});
  }
  return spec;
}

bool meets(const JoinSpec& spec, const Row& left, const Row& right) {
  return left.key == right.key && (left.key || !spec.null_safe_key_parts.empty()) &&
         (!spec.condition || left.value <= right.value);
}

/// A join under random input, beside a nested loop.
struct Trial {
  JoinSpec spec;
  OperatorHarness join;
  std::array<RandomInput, 2> inputs;
  std::string story;
  std::string output;

  Trial(JoinSpec join_spec, const OperatorFactory& make)
      : spec{std::move(join_spec)}, join{make, Row::types(), Row::types()} {}

  void push_some(const std::function<std::string(RandomInput&)>& change) {
    const int64_t side = draw(0, 1);
    std::string changes;
    for (int64_t count = draw(1, 4); count > 0; --count) changes = joined(changes, change(inputs[side]));
    push(changes, static_cast<Port>(side));
  }

  void push(const std::string& changes, Port port) {
    story += (port == Port::left ? "\nleft  " : "\nright ") + changes;
    output = joined(output, join.push(changes, port));
  }

  /// Rows that are never late, between rising watermarks.
  void run_in_time(const std::function<Row(Millis earliest)>& make_row) {
    Millis watermark = 0;
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      push_some([&](RandomInput& input) { return input.insert(make_row(watermark + 1)); });
      watermark += draw(0, 2);
      story += "\n@" + std::to_string(watermark);
      output = joined(output, join.watermark(watermark));
    }
    output = joined(output, join.end());
    require_equal(std::to_string(output.find("-D")), std::to_string(std::string::npos), story);
  }

  Table model(const Pairing& also) const {
    const auto pairs = [&](const Row& left, const Row& right) {
      return meets(spec, left, right) && also(left, right);
    };
    const auto is = [&](auto... kinds) { return ((spec.kind == kinds) || ...); };
    Table table;
    for (const Row& left : inputs[0].rows) {
      const bool matched =
          std::ranges::any_of(inputs[1].rows, [&](const Row& right) { return pairs(left, right); });
      if (is(matched ? JoinKind::semi : JoinKind::anti)) ++table[left.text()];
      if (!matched && is(JoinKind::left, JoinKind::full)) ++table[left.text() + " NULL NULL NULL"];
    }
    for (const Row& right : inputs[1].rows) {
      bool matched = false;
      for (const Row& left : inputs[0].rows) {
        if (!pairs(left, right) || is(JoinKind::semi, JoinKind::anti)) continue;
        ++table[left.text() + " " + right.text()];
        matched = true;
      }
      if (!matched && is(JoinKind::right, JoinKind::full)) ++table["NULL NULL NULL " + right.text()];
    }
    return table;
  }

  void check(const Pairing& also = [](const Row&, const Row&) { return true; }) const {
    require_equal(text_of(table_of(output)), text_of(model(also)), story);
  }
  void check_state_is_empty() const { require_equal(std::to_string(join.state_entries()), "0", story); }
};

}  // namespace

TEST_CASE("a regular join agrees with a nested loop after every change, and forgets what is retracted") {
  check_property([] {
    const bool updating = draw_bool();
    const JoinSpec spec = random_spec(JoinKind::anti, updating);
    Trial trial{spec, make_regular_join(spec)};
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      trial.push_some([&](RandomInput& input) { return input.change(updating); });
      trial.check();
    }
    if (!updating) return;
    trial.push(trial.inputs[0].retract_all(), Port::left);
    trial.push(trial.inputs[1].retract_all(), Port::right);
    trial.check();
    trial.check_state_is_empty();
  });
}

TEST_CASE("a regular join that forgets rows after their last chance still agrees with a nested loop") {
  check_property([] {
    JoinSpec spec = spec_of(draw_bool() ? JoinKind::inner : JoinKind::right);
    const ExprPtr left_time = column_ref(2, Type::timestamp(3));
    spec.condition = builtin_functions().resolve("<=", {column_ref(5, Type::timestamp(3)), left_time}, {});
    spec.left.last_chance = {.column = 2, .wait = 0};
    Trial trial{spec, make_regular_join(spec)};
    Millis watermark = 0;
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      trial.push(several([&] { return trial.inputs[0].insert(Row::random(draw(0, watermark))); }),
                 Port::left);
      trial.push(trial.inputs[1].insert(Row::random(watermark)), Port::right);
      trial.join.input_watermark(Port::right, watermark += draw(0, 2));
    }
    trial.spec.condition = nullptr;
    trial.check([](const Row& left, const Row& right) { return right.time <= left.time; });
  });
}

TEST_CASE("a regular join's state follows the watermark of the other input, and no other") {
  JoinSpec spec = spec_of(JoinKind::inner);
  spec.left.last_chance = {.column = 2, .wait = 10};
  OperatorHarness join{make_regular_join(spec), Row::types(), Row::types()};
  const bool other_keeps_up = GENERATE(false, true);
  const bool other_sends_rows = GENERATE(false, true);
  for (Millis time = 0; time < 1000; ++time) {
    join.push("+I " + Row{time, 0, time}.text());
    if (other_sends_rows) join.push("+I " + Row{-1, 0, time}.text(), Port::right);
    join.input_watermark(other_keeps_up ? Port::right : Port::left, time);
    join.watermark(time);
  }
  CHECK((other_keeps_up ? join.state_entries() < 40 : join.state_entries() >= 1000));
}

TEST_CASE("a row far in the future does not keep the later rows of its key") {
  JoinSpec spec = spec_of(JoinKind::inner);
  spec.left.last_chance = {.column = 2, .wait = 10};
  spec.left.time_to_live = TimeToLive{.least = 10, .most = 12};
  OperatorHarness join{make_regular_join(spec), Row::types(), Row::types()};
  join.push("+I 1 0 1000000");
  for (Millis time = 0; time < 1000; ++time) {
    join.push("+I " + Row{1, 0, time}.text());
    join.input_watermark(Port::right, time);
  }
  const std::string pairs = join.push("+I 1 0 1000", Port::right);
  CHECK_THAT(pairs, Catch::StartsWith("+I 1 0 1000000 "));
  CHECK(std::ranges::count(pairs, '+') < 40);
}

TEST_CASE("rows that wait for their last chance pair in the order in which they came, also after a restart") {
  JoinSpec spec = spec_of(JoinKind::inner);
  spec.left.last_chance = {.column = 2, .wait = 10};
  OperatorHarness earlier{make_regular_join(spec), Row::types(), Row::types()};
  earlier.push("+I 1 1 9");
  earlier.push("+I 1 2 5");
  OperatorHarness join{make_regular_join(spec), Row::types(), Row::types()};
  join.resume_from(earlier);
  join.push("+I 1 3 1");
  CHECK(join.push("+I 1 0 0", Port::right) == "+I 1 1 9 1 0 0 | +I 1 2 5 1 0 0 | +I 1 3 1 1 0 0");
}

TEST_CASE("a batch join agrees with a nested loop, and only inserts") {
  check_property([] {
    const JoinSpec spec = random_spec(JoinKind::anti, false);
    Trial trial{spec, make_batch_join(spec)};
    for (int64_t steps = draw(1, 15); steps > 0; --steps) {
      trial.push_some([&](RandomInput& input) { return input.insert(Row::random()); });
    }
    trial.output = joined(trial.output, trial.join.end());
    require_equal(std::to_string(std::ranges::count(trial.output, '-')), "0", trial.story);
    trial.check();
  });
}

TEST_CASE("a window join agrees with a nested loop, and frees closed windows") {
  check_property([] {
    JoinSpec spec = random_spec(JoinKind::anti, false);
    spec.left.key = spec.right.key = {0, 2};
    Trial trial{spec, make_window_join(spec, 1, {})};
    trial.run_in_time([](Millis earliest) { return Row::random(earliest + 1); });
    trial.check([](const Row& left, const Row& right) { return left.time == right.time; });
    trial.check_state_is_empty();
  });
}

TEST_CASE("an interval join agrees with a nested loop, and frees expired rows") {
  check_property([] {
    const JoinSpec spec = random_spec(JoinKind::full, false);
    const Millis least = draw(-4, 2);
    const Millis most = least + draw(0, 4);
    Trial trial{spec, make_interval_join(spec, {JoinInterval::Columns{2, 2}, least, most})};
    trial.run_in_time(Row::random);
    trial.check([&](const Row& left, const Row& right) {
      return least <= left.time - right.time && left.time - right.time <= most;
    });
    trial.check_state_is_empty();
  });
}

TEST_CASE("a temporal join pairs each row with the version of its time") {
  check_property([] {
    const JoinSpec spec = random_spec(JoinKind::left, false);
    Trial trial{spec, make_temporal_join(spec, 2, 2)};
    trial.run_in_time(Row::random);
    trial.check([&](const Row& left, const Row& right) {
      const Row* valid = nullptr;
      for (const Row& version : trial.inputs[1].rows) {
        const bool applies = version.key == left.key && version.time <= left.time;
        if (applies && (valid == nullptr || version.time >= valid->time)) valid = &version;
      }
      return valid == &right;
    });
  });
}

TEST_CASE("a temporal join forgets a key that is deleted") {
  OperatorHarness join{make_temporal_join(spec_of(JoinKind::left), 2, 2), Row::types(), Row::types()};
  CHECK(join.push("+I 1 7 10 | -D 1 7 20", Port::right).empty());
  CHECK(join.push("+I 1 0 19 | +I 1 0 20").empty());
  CHECK(join.watermark(20) == "+I 1 0 19 1 7 10 | +I 1 0 20 NULL NULL NULL");
  CHECK(join.state_entries() == 0);
}

TEST_CASE("a join ignores the retraction of a row that it never saw") {
  OperatorHarness join{make_regular_join(spec_of(JoinKind::inner, true)), Row::types(), Row::types()};
  CHECK(join.push("+I 1 7 0", Port::right).empty());
  CHECK(join.push("-D 1 2 0").empty());
}

TEST_CASE("each row of a regular join expires by itself, also under a busy key") {
  JoinSpec spec = spec_of(JoinKind::inner, GENERATE(false, true));
  spec.left.time_to_live = spec.right.time_to_live = TimeToLive{.least = 10, .most = 12};
  OperatorHarness join{make_regular_join(spec), Row::types(), Row::types()};
  join.push("+I 1 1 0");
  join.set_clock(8);
  join.push("+I 1 2 0");
  join.set_clock(12);
  CHECK(join.push("+I 1 9 0", Port::right) == "+I 1 2 0 1 9 0");
  join.set_clock(24);
  CHECK(join.state_entries() == 0);
}

TEST_CASE("rows from before a join had a time to live get the whole of it") {
  JoinSpec spec = spec_of(JoinKind::inner);
  OperatorHarness earlier{make_regular_join(spec), Row::types(), Row::types()};
  earlier.push("+I 1 1 0");
  spec.left.time_to_live = TimeToLive{.least = 100, .most = 100};
  spec.right.time_to_live = TimeToLive{.least = 10, .most = 10};
  OperatorHarness join{make_regular_join(spec), Row::types(), Row::types()};
  join.resume_from(earlier);
  join.push("+I 1 8 0", Port::right);
  join.set_clock(10);
  CHECK(join.push("+I 1 9 0", Port::right) == "+I 1 1 0 1 9 0");
  join.set_clock(100);
  CHECK(join.state_entries() == 0);
}

TEST_CASE("a window join drops and counts the rows of a window that closed within the batch") {
  JoinSpec spec = spec_of(JoinKind::left);
  spec.left.key = spec.right.key = {0, 2};
  OperatorHarness join{make_window_join(spec, 1, {}), Row::types(), Row::types()};
  CHECK(join.push("+I 1 1 10 | @9 | +I 1 2 10").empty());
  CHECK(join.watermark(9) == "+I 1 1 10 NULL NULL NULL");
  CHECK(join.late_rows() == 1);
}

TEST_CASE("an interval join in processing time pads a row when the clock passes its interval") {
  OperatorHarness join{make_interval_join(spec_of(JoinKind::left), {std::nullopt, -5, 5}), Row::types(),
                       Row::types()};
  CHECK(join.push("+I 1 0 0 | +I 2 0 0").empty());
  CHECK(join.set_clock(5).empty());
  CHECK(join.push("+I 1 9 0", Port::right) == "+I 1 0 0 1 9 0");
  CHECK(join.set_clock(6) == "+I 2 0 0 NULL NULL NULL");
  CHECK(join.set_clock(11).empty());
  CHECK(join.state_entries() == 0);
}

}  // namespace weir::test
