#include "operators/time_ordered_rows.hpp"

#include "core/bytes.hpp"
#include "state/blob_queue.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

/// Stands before each row. The hash comes first, as a routed queue demands.
struct [[gnu::packed]] Prefix {
  Hash hash;
  ChangeKind kind;
};

}  // namespace

TimeOrderedRows::TimeOrderedRows(const TaskContext& context, std::vector<Type> types, int time_column,
                                 std::vector<int> key)
    : time_column_{time_column}, key_{std::move(key)}, released_{std::move(types), context.max_rows} {
  EntryLayout layout;
  changes_ = layout.add_routed_queue();
  times_ = &context.state->add(std::move(layout));
}

void TimeOrderedRows::add(const Batch& batch) {
  const PackedRows& rows = packer_.pack(batch);
  hash_rows(batch.columns_at(key_), batch.rows(), hashes_);
  const ColumnView<Timestamp> times = batch.column(time_column_).view<Timestamp>();
  Entry entry;
  for (RowIndex i = 0; i < batch.size(); ++i) {
    const RowIndex row = batch.rows()[i];
    const Millis time = times[row].millis;
    if (!entry || entry.timer() != time) {
      entry = times_->find_or_add({bytes_of(time), hash_combine(0, time)});
      times_->set_timer(entry, time);
    }
    BlobQueue{entry[changes_]}.push_back(bytes_of(Prefix{hashes_[i], batch.kind(row)}), rows[i]);
  }
}

Output TimeOrderedRows::release(Millis watermark) {
  while (const auto due = times_->pop_due(watermark)) {
    for (const std::string_view change : BlobQueue{due->entry[changes_]}) {
      released_.add(load<Prefix>(change.data()).kind, change.substr(sizeof(Prefix)));
    }
    times_->erase(due->entry);
    if (released_.full()) co_yield released_.take();
  }
  if (!released_.empty()) co_yield released_.take();
}

}  // namespace weir
