#include "operators/mark_carrier.hpp"
#include "operators/rank/rank.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

class Normalize final : public Operator {
public:
  Normalize(const TaskContext& context, std::vector<Type> types, std::vector<int> key,
            bool emit_update_before)
      : key_{std::move(key)},
        emit_update_before_{emit_update_before},
        output_{std::move(types), context.max_rows} {
    EntryLayout layout;
    row_ = layout.add<Blob>();
    state_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(key_), batch.rows());
    state_->find_or_add(keys_, entries_);
    const PackedRows& rows = packer_.pack(batch);
    MarkCarrier marks{batch};
    for (RowIndex i = 0; i < batch.size(); ++i) {
      marks.note(batch.rows()[i], output_.size());
      const ChangeKind kind = batch.kind(batch.rows()[i]);
      // A `-U` deletes only when its update moves the row to another key.
      const bool key_stays = i + 1 < batch.size() && entries_[i + 1] == entries_[i];
      if (!is_retraction(kind)) {
        put(entries_[i][row_], rows[i]);
      } else if (kind == ChangeKind::remove || !key_stays) {
        remove(entries_[i][row_]);
      }
    }
    state_->erase_if(entries_, [this](Entry entry) { return entry[row_].empty(); });
    co_yield marks.marked(output_.take());
  }

private:
  void put(Blob& stored, std::string_view row) {
    if (stored.view() == row) return;
    if (!stored.empty() && emit_update_before_) output_.add(ChangeKind::update_before, stored.view());
    output_.add(stored.empty() ? ChangeKind::insert : ChangeKind::update_after, row);
    stored.assign(row);
  }

  void remove(Blob& stored) {
    if (!stored.empty()) output_.add(ChangeKind::remove, stored.view());
    stored.clear();
  }

  std::vector<int> key_;
  bool emit_update_before_;
  Slot<Blob> row_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
  RowPacker packer_;
  PackedChanges output_;
};

}  // namespace

OperatorFactory make_normalize(std::vector<Type> types, std::vector<int> key, bool emit_update_before) {
  return [types = std::move(types), key = std::move(key), emit_update_before](const TaskContext& context) {
    return std::make_unique<Normalize>(context, types, key, emit_update_before);
  };
}

}  // namespace weir
