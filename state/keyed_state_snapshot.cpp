// The part of `KeyedState` that takes snapshots and restores them.
#include "core/errors.hpp"
#include "state/blob_queue.hpp"
#include "state/keyed_state.hpp"

namespace weir {
namespace {

/// Small enough to stay in the cache until it is written, and to keep the operator waiting for no time.
constexpr size_t block_bytes = 1 << 20;

}  // namespace

void KeyedState::begin_snapshot() {
  ++snapshot_;
  unsaved_ = 0;
  unsaved_end_ = pool_.id_bound();
  records_.clear();
}

void KeyedState::save(Entry entry) {
  if (records_.empty() || records_.back().size() >= block_bytes)
    records_.emplace_back().reserve(block_bytes + (block_bytes / 8));
  pool_.append_record(records_.back(), entry);
  entry.header_->snapshot = snapshot_;
}

std::optional<std::string> KeyedState::next_records() {
  for (; unsaved_ < unsaved_end_ && (records_.empty() || records_.front().size() < block_bytes); ++unsaved_) {
    if (!is_erased(pool_.at(unsaved_))) saved(pool_.at(unsaved_));
  }
  if (records_.empty()) return std::nullopt;
  std::string records = std::move(records_.front());
  records_.pop_front();
  return records;
}

void KeyedState::restore(std::string_view records, uint32_t format, KeyGroups owned) {
  EntryPool::Record record;
  while (!records.empty()) {
    pool_.take_record(records, record);
    if (pool_.layout().routes_items_) {
      restore_routed_items(record, owned);
    } else if (owned.contains(record.key.hash)) {
      const Entry entry = add(record.key);
      pool_.fill(entry, record, format);
      if (record.timer != Entry::no_timer) set_timer(entry, record.timer);
    }
  }
}

void KeyedState::restore_routed_items(const EntryPool::Record& record, KeyGroups owned) {
  const auto damaged = [] { return input_error("a record of state is damaged"); };
  if (!BlobQueue::is_sound(record.blobs.front())) throw damaged();
  Blob items;
  items.append(record.blobs.front());
  for (const std::string_view item : BlobQueue{items}) {
    if (item.size() < sizeof(Hash)) throw damaged();
    if (!owned.contains(load<Hash>(item.data()))) continue;
    const Entry entry = find_or_add(record.key);
    BlobQueue{entry[pool_.layout().blobs_.front()]}.push_back(item);
    if (record.timer != Entry::no_timer) set_timer_by(entry, record.timer);
  }
}

}  // namespace weir
