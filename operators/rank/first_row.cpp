#include <utility>

#include "operators/rank/rank.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

class FirstRow final : public Operator {
public:
  FirstRow(const TaskContext& context, std::vector<int> key) : key_{std::move(key)} {
    EntryLayout layout;
    layout.age_from_creation();
    seen_ = layout.add<bool>();
    state_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(key_), batch.rows());
    state_->find_or_add(keys_, entries_);
    auto entry = entries_.begin();
    co_yield batch.select(
        batch.rows().filter([&](RowIndex) { return !std::exchange((*entry++)[seen_], true); }));
  }

private:
  std::vector<int> key_;
  Slot<bool> seen_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
};

}  // namespace

OperatorFactory make_first_row(std::vector<int> key) {
  return
      [key = std::move(key)](const TaskContext& context) { return std::make_unique<FirstRow>(context, key); };
}

}  // namespace weir
