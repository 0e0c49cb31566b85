#include "tests/operators/harness.hpp"

#include <algorithm>

#include "tests/support/random.hpp"

namespace weir::test {

OperatorHarness::OperatorHarness(const OperatorFactory& make, std::vector<Type> left, std::vector<Type> right,
                                 RowIndex max_rows)
    : left_{std::move(left)}, right_{std::move(right)} {
  operator_ = make({.max_rows = max_rows,
                    .clock = clock_,
                    .state = &state_,
                    .count_dropped = [this](DropReason, uint64_t rows) { late_rows_ += rows; }});
}

std::string OperatorHarness::push(std::string_view changes, Port port) {
  return push(changelog(port == Port::left ? left_ : right_, changes), port);
}

std::string OperatorHarness::push(Batch batch, Port port) {
  return batch.empty() ? "" : drain(operator_->on_changes(port, std::move(batch)));
}

std::string OperatorHarness::watermark(Millis time) { return drain(operator_->on_watermark(time)); }

std::string OperatorHarness::set_clock(Millis now) {
  clock_->time = now;
  const std::optional<Millis> timer = operator_->next_timer();
  return timer && *timer <= now ? drain(operator_->on_timer(now)) : "";
}

std::string OperatorHarness::flush() { return drain(operator_->on_flush()); }

std::string OperatorHarness::end() {
  std::string text = watermark(end_of_time);
  text = joined(text, flush());
  return joined(text, drain(operator_->on_end()));
}

void OperatorHarness::resume_from(OperatorHarness& earlier) {
  earlier.state_.begin_snapshot();
  while (const std::optional<StateBlock> block = earlier.state_.next_block()) state_.restore(*block, {0, 1});
}

std::string OperatorHarness::drain(Output output) {
  std::string text;
  while (const std::optional<Batch> batch = output.next()) {
    text = joined(text, text_of(*batch));
    largest_batch_ = std::max(largest_batch_, batch->size());
  }
  return text;
}

void require_empty_state(const OperatorHarness& harness) {
  require_equal(std::to_string(harness.state_entries()), "0");
}

}  // namespace weir::test
