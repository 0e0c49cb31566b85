#include "operators/recall.hpp"

#include "operators/mark_carrier.hpp"
#include "state/blob_queue.hpp"
#include "state/packed_rows.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

class Recall final : public Operator {
public:
  Recall(const TaskContext& context, std::vector<Type> types, std::vector<int> key)
      : key_{std::move(key)}, output_{std::move(types), context.max_rows} {
    EntryLayout layout;
    sent_ = layout.add<Blob>();
    state_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(key_), batch.rows());
    state_->find_or_add(keys_, entries_);
    const PackedRows& rows = packer_.pack(batch);
    MarkCarrier marks{batch};
    for (RowIndex i = 0; i < batch.size(); ++i) {
      marks.note(batch.rows()[i], output_.size());
      apply(BlobQueue{entries_[i][sent_]}, batch.kind(batch.rows()[i]), rows[i]);
    }
    state_->erase_if(entries_, [this](Entry entry) { return entry[sent_].empty(); });
    co_yield marks.marked(output_.take());
  }

private:
  void apply(BlobQueue sent, ChangeKind kind, std::string_view row) {
    if (!is_retraction(kind)) {
      sent.push_back(row);
      output_.add(kind, row);
    } else if (!sent.empty()) {
      output_.add(kind, sent.front());
      sent.pop_front();
    }
  }

  std::vector<int> key_;
  Slot<Blob> sent_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
  RowPacker packer_;
  PackedChanges output_;
};

}  // namespace

OperatorFactory make_recall(std::vector<Type> types, std::vector<int> key) {
  return [types = std::move(types), key = std::move(key)](const TaskContext& context) {
    return std::make_unique<Recall>(context, types, key);
  };
}

}  // namespace weir
