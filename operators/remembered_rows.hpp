#pragma once

#include <vector>

#include "operators/mark_carrier.hpp"
#include "state/state_store.hpp"
#include "weir/operator.hpp"

namespace weir {

/// For operators that rewrite a changelog row by row, by what they keep under each key in one blob.
class RememberedRows {
public:
  struct Change {
    ChangeKind kind;
    std::string_view row;
    /// Whether the next change of the batch has the same key.
    bool key_stays;
  };

  RememberedRows(const TaskContext& context, std::vector<Type> types, std::vector<int> key)
      : key_{std::move(key)}, output_{std::move(types), context.max_rows} {
    EntryLayout layout;
    kept_ = layout.add<Blob>();
    state_ = &context.state->add(std::move(layout));
  }

  /// Calls `apply(change, kept, output)` for each row. A key whose blob is left empty is forgotten.
  template <class Apply>
  Batch rewrite(const Batch& batch, const Apply& apply) {
    keys_.assign(batch.columns_at(key_), batch.rows());
    state_->find_or_add(keys_, entries_);
    const PackedRows& rows = packer_.pack(batch);
    MarkCarrier marks{batch};
    for (RowIndex i = 0; i < batch.size(); ++i) {
      marks.note(batch.rows()[i], output_.size());
      const bool key_stays = i + 1 < batch.size() && entries_[i + 1] == entries_[i];
      apply(Change{batch.kind(batch.rows()[i]), rows[i], key_stays}, entries_[i][kept_], output_);
    }
    state_->erase_if(entries_, [this](Entry entry) { return entry[kept_].empty(); });
    return marks.marked(output_.take());
  }

private:
  std::vector<int> key_;
  Slot<Blob> kept_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
  RowPacker packer_;
  PackedChanges output_;
};

}  // namespace weir
