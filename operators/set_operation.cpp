#include "operators/set_operation.hpp"

#include <algorithm>

#include "state/state_store.hpp"

namespace weir {
namespace {

class SetOperation final : public Operator {
public:
  SetOperation(const TaskContext& context, SetOperationSpec spec)
      : spec_{std::move(spec)}, output_{spec_.types, context.max_rows} {
    EntryLayout layout;
    copies_ = layout.add<Copies>();
    rows_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port port, Batch batch) override {
    keys_.assign(batch.columns(), batch.rows());
    rows_->find_or_add(keys_, entries_);
    for (RowIndex i = 0; i < batch.size(); ++i) apply(entries_[i], port, batch.kind(batch.rows()[i]));
    rows_->erase_if(entries_, [this](Entry row) { return row[copies_].left + row[copies_].right == 0; });
    co_yield output_.take();
  }

  Output on_end() override {
    if (!spec_.at_end) co_return;
    for (const Entry row : rows_->entries()) {
      for (int64_t copies = copies_in_result(row[copies_]); copies > 0; --copies) {
        output_.add(ChangeKind::insert, row.key().bytes);
        if (output_.full()) co_yield output_.take();
      }
    }
    co_yield output_.take();
  }

private:
  struct Copies {
    int64_t left;
    int64_t right;
  };

  int64_t copies_in_result(Copies copies) const {
    if (!spec_.all) copies = {std::min<int64_t>(copies.left, 1), std::min<int64_t>(copies.right, 1)};
    const int64_t common = std::min(copies.left, copies.right);
    return spec_.kind == SetOperationSpec::Kind::intersect ? common : copies.left - common;
  }

  void apply(Entry row, Port port, ChangeKind kind) {
    Copies& copies = row[copies_];
    const int64_t before = copies_in_result(copies);
    int64_t& changed = port == Port::left ? copies.left : copies.right;
    changed = std::max<int64_t>(changed + (is_retraction(kind) ? -1 : 1), 0);
    const int64_t after = copies_in_result(copies);
    if (after != before && !spec_.at_end) {
      output_.add(after > before ? ChangeKind::insert : ChangeKind::remove, row.key().bytes);
    }
  }

  SetOperationSpec spec_;
  Slot<Copies> copies_;
  KeyedState* rows_;
  Keys keys_;
  std::vector<Entry> entries_;
  PackedChanges output_;
};

}  // namespace

OperatorFactory make_set_operation(SetOperationSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<SetOperation>(context, spec);
  };
}

}  // namespace weir
