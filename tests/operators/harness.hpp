#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "state/state_store.hpp"
#include "tests/support/changelog.hpp"
#include "weir/operator.hpp"

namespace weir::test {

/// Hosts one operator, with no threads. Each step returns the changes that it caused, as text.
class OperatorHarness {
public:
  OperatorHarness(const OperatorFactory& make, std::vector<Type> left, std::vector<Type> right = {},
                  RowIndex max_rows = 3);

  std::string push(std::string_view changes, Port port = Port::left);
  std::string push(Batch batch, Port port = Port::left);
  std::string watermark(Millis time);
  void input_watermark(Port port, Millis time) { operator_->on_input_watermark(port, time); }
  /// Sets the processing time, and runs the timer if it is due.
  std::string set_clock(Millis now);
  std::string flush();
  std::string end();
  /// Takes over the state of another, as from a checkpoint.
  void resume_from(OperatorHarness& earlier);

  const Operator& hosted() const { return *operator_; }
  size_t state_entries() const { return state_.entry_count(); }
  uint64_t late_rows() const { return late_rows_; }
  /// Of those emitted so far.
  RowIndex largest_batch() const { return largest_batch_; }

private:
  struct SetClock final : Clock {
    Millis time = 0;
    Millis now() const override { return time; }
  };

  std::string drain(Output output);

  std::vector<Type> left_;
  std::vector<Type> right_;
  std::shared_ptr<SetClock> clock_ = std::make_shared<SetClock>();
  StateStore state_;
  uint64_t late_rows_ = 0;
  RowIndex largest_batch_ = 0;
  std::unique_ptr<Operator> operator_;
};

/// Fails a property unless the operator holds nothing.
void require_empty_state(const OperatorHarness& harness);

}  // namespace weir::test
