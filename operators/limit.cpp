#include "operators/limit.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

class Limit final : public Operator {
public:
  Limit(const TaskContext& context, int64_t first, int64_t end) : first_{first}, end_{end} {
    EntryLayout layout;
    seen_ = layout.add<int64_t>();
    state_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    int64_t& seen = state_->find_or_add(Key{})[seen_];
    const auto position_of = [&](int64_t row) {
      return static_cast<RowIndex>(std::clamp<int64_t>(row - seen, 0, batch.size()));
    };
    const Batch passed = batch.slice(position_of(first_), position_of(end_) - position_of(first_));
    seen += batch.size();
    done_ = seen >= end_;
    co_yield passed;
  }

  bool wants_input() const override { return !done_; }

private:
  int64_t first_;
  int64_t end_;
  bool done_ = false;
  Slot<int64_t> seen_;
  KeyedState* state_;
};

}  // namespace

OperatorFactory make_limit(int64_t offset, std::optional<int64_t> count) {
  const int64_t end = saturating_add(offset, count.value_or(INT64_MAX));
  return [offset, end](const TaskContext& context) { return std::make_unique<Limit>(context, offset, end); };
}

}  // namespace weir
