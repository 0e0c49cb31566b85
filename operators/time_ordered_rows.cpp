#include "operators/time_ordered_rows.hpp"

#include "core/bytes.hpp"
#include "state/blob_queue.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

/// A change is its hash, which a routed queue demands, then its kind, and then its row.
constexpr size_t kind_offset = sizeof(Hash);
constexpr size_t row_offset = kind_offset + sizeof(ChangeKind);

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
  const Selection& selected = batch.rows();
  const auto time_at = [&](RowIndex position) { return times[selected[position]].millis; };
  std::vector<Hash> time_hashes;
  for (RowIndex i = 0; i < batch.size(); ++i) {
    if (i == 0 || time_at(i) != time_at(i - 1)) time_hashes.push_back(hash_combine(0, time_at(i)));
  }
  times_->prefetch(time_hashes);

  for (RowIndex end = 0; const Hash hash : time_hashes) {
    const RowIndex first = end;
    const Millis time = time_at(first);
    size_t bytes = 0;
    for (; end < batch.size() && time_at(end) == time; ++end) bytes += row_offset + rows[end].size();
    const Entry entry = times_->find_or_add({bytes_of(time), hash});
    times_->set_timer(entry, time);
    BlobQueue changes{entry[changes_]};
    changes.reserve(end - first, bytes);
    for (RowIndex i = first; i < end; ++i)
      changes.push_back(bytes_of(hashes_[i]), bytes_of(batch.kind(selected[i])), rows[i]);
  }
}

Output TimeOrderedRows::release(Millis watermark) {
  while (const auto due = times_->pop_due(watermark)) {
    for (const std::string_view change : BlobQueue{due->entry[changes_]}) {
      released_.add(load<ChangeKind>(&change[kind_offset]), change.substr(row_offset));
    }
    times_->erase(due->entry);
    if (released_.full()) co_yield released_.take();
  }
  if (!released_.empty()) co_yield released_.take();
}

}  // namespace weir
