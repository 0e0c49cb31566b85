#include "operators/join/join_backlog.hpp"

#include <algorithm>
#include <array>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/calendar.hpp"
#include "state/blob_queue.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

/// An item is its key's hash, which a routed queue demands, then whether it was taken, and then its row.
constexpr size_t taken_offset = sizeof(Hash);
constexpr size_t row_offset = taken_offset + sizeof(bool);

/// So many readings cost about as much as storing the rows under their keys.
constexpr uint8_t most_readings = 8;

Millis latest_time(const Column& column, const Selection& rows) {
  const ColumnView<Timestamp> times = column.view<Timestamp>();
  Millis latest = start_of_time;
  for (const RowIndex row : rows) latest = times.is_null(row) ? latest : std::max(latest, times[row].millis);
  return latest;
}

int64_t number_of(Entry block) { return load<int64_t>(block.key().bytes.data() + sizeof(Millis)); }

}  // namespace

JoinBacklog::JoinBacklog(const TaskContext& context, std::vector<Type> types)
    : taken_{std::move(types), context.max_rows} {
  EntryLayout layout;
  rows_ = layout.add_routed_queue();
  readings_ = layout.add<uint8_t>();
  blocks_ = &context.state->add_optional(std::move(layout));
}

void JoinBacklog::add(const Batch& batch, const Keys& keys, int time_column) {
  if (batch.empty()) return;
  const Millis time = latest_time(batch.column(time_column), batch.rows());
  if (batches_ == 0) {
    for (const Entry restored : blocks_->entries()) batches_ = std::max(batches_, number_of(restored) + 1);
  }
  const std::array<int64_t, 2> key{time, batches_++};
  const Entry block = blocks_->find_or_add({bytes_of(key), hash_bytes(bytes_of(key))});
  blocks_->set_timer(block, time);
  const PackedRows& rows = packer_.pack(batch);
  BlobQueue queue{block[rows_]};
  queue.reserve(rows.size(), rows.bytes() + (rows.size() * row_offset));
  for (size_t i = 0; i < rows.size(); ++i) queue.push_back(bytes_of(keys[i].hash), bytes_of(false), rows[i]);
}

Output JoinBacklog::take(const Keys& keys) {
  boost::unordered_flat_set<Hash> wanted;
  for (size_t i = 0; i < keys.size(); ++i) wanted.insert(keys[i].hash);
  std::vector<Entry> oldest_first = blocks_->entries();
  std::ranges::sort(oldest_first, {}, number_of);
  for (const Entry block : oldest_first) {
    const bool takes_all = ++block[readings_] > most_readings;
    const BlobQueue queue{block[rows_]};
    for (BlobQueue::Iterator item = queue.begin(); item != queue.end(); ++item) {
      if ((!takes_all && !wanted.contains(load<Hash>(item.data()))) || load<bool>(item.data() + taken_offset))
        continue;
      store(item.data() + taken_offset, true);
      taken_.add(ChangeKind::insert, (*item).substr(row_offset));
      if (taken_.full()) co_yield taken_.take();
    }
    if (takes_all) blocks_->erase(block);
  }
  if (!taken_.empty()) co_yield taken_.take();
}

void JoinBacklog::forget_before(Millis time) {
  while (const auto due = blocks_->pop_due(saturating_add(time, -1))) blocks_->erase(due->entry);
}

}  // namespace weir
