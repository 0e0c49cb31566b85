#include "state/keyed_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/errors.hpp"

namespace weir {

KeyedState::KeyedState(EntryLayout layout)
    : layout_{std::move(layout)},
      stride_{(layout_.size_ + alignof(Int128) - 1) / alignof(Int128) * alignof(Int128)} {}

KeyedState::~KeyedState() {
  for (uint32_t id = 0; id < used_ids_; ++id) {
    if (!is_erased(entry_at(id))) release(entry_at(id));
  }
}

Entry KeyedState::entry_at(uint32_t id) const {
  // Entries are handles: a const table gives out the same ones.
  auto* chunk = const_cast<char*>(chunks_[id / chunk_entries].data());
  return Entry{reinterpret_cast<Entry::Header*>(chunk + (id % chunk_entries * stride_))};
}

Entry KeyedState::find(Key key) {
  const uint32_t id =
      index_.find(key.hash, [&](uint32_t candidate) { return entry_at(candidate).key().bytes == key.bytes; });
  return id == KeyIndex::none ? Entry{} : entry_at(id);
}

Entry KeyedState::find_or_add(Key key) {
  const Entry found = find(key);
  return found ? found : add(key);
}

/// Loads a later key's cell, and the entry that a nearer key's cell points at, so that misses overlap.
void KeyedState::prefetch(const Keys& keys, size_t position) const {
  constexpr size_t distance = 8;
  constexpr size_t cached_entries = 4096;
  if (size() < cached_entries || position + (2 * distance) >= keys.size()) return;
  index_.prefetch(keys[position + (2 * distance)].hash);
  const uint32_t id = index_.find(keys[position + distance].hash, [](uint32_t) { return true; });
  if (id == KeyIndex::none) return;
  __builtin_prefetch(entry_at(id).header_);
  __builtin_prefetch(entry_at(id).header_ + 1);
}

void KeyedState::find(const Keys& keys, std::vector<Entry>& entries) {
  entries.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    entries[i] = find(keys[i]);
  }
}

void KeyedState::find_or_add(const Keys& keys, std::vector<Entry>& entries) {
  entries.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    entries[i] = find_or_add(keys[i]);
  }
}

uint32_t KeyedState::take_id() {
  if (!free_ids_.empty()) {
    const uint32_t id = free_ids_.back();
    free_ids_.pop_back();
    return id;
  }
  if (used_ids_ == max_entries) throw input_error("one partition has more than {} keys", max_entries);
  if (used_ids_ % chunk_entries == 0) chunks_.emplace_back(chunk_entries * stride_);
  return used_ids_++;
}

Entry KeyedState::add(Key key) {
  const uint32_t id = take_id();
  const Entry entry = entry_at(id);
  std::memset(static_cast<void*>(entry.header_), 0, stride_);
  Entry::Header& header = *entry.header_;
  header.hash = key.hash;
  header.timer = Entry::no_timer;
  header.id = id;
  char* key_bytes = header.short_key.data();
  if (key.bytes.size() > Entry::inline_key_size) key_bytes = header.long_key = new char[key.bytes.size()];
  header.key_size = static_cast<uint32_t>(key.bytes.copy(key_bytes, key.bytes.size()));
  index_.insert(key.hash, id);
  return entry;
}

void KeyedState::release(Entry entry) {
  for (const Slot<Blob> blob : layout_.blobs_) entry[blob].clear();
  if (entry.header_->key_size > Entry::inline_key_size) delete[] entry.header_->long_key;
}

void KeyedState::erase(Entry entry) {
  index_.erase(entry.header_->hash, entry.header_->id);
  release(entry);
  entry.header_->key_size = erased_key_size;
  entry.header_->timer = Entry::no_timer;
  free_ids_.push_back(entry.header_->id);
}

void KeyedState::reset(Entry entry) {
  for (const Slot<Blob> blob : layout_.blobs_) entry[blob].clear();
  std::memset(static_cast<void*>(entry.header_ + 1), 0, stride_ - sizeof(Entry::Header));
}

std::vector<Entry> KeyedState::entries() {
  std::vector<Entry> all;
  all.reserve(size());
  for (uint32_t id = 0; id < used_ids_; ++id) {
    if (!is_erased(entry_at(id))) all.push_back(entry_at(id));
  }
  return all;
}

void KeyedState::set_timer(Entry entry, Millis time) {
  time = std::max(time, Entry::no_timer + 1);
  if (std::exchange(entry.header_->timer, time) != time) timers_.push(time, entry.header_->id);
}

std::optional<KeyedState::Due> KeyedState::pop_due(Millis time) {
  for (auto next = timers_.next_time(); next && *next <= time; next = timers_.next_time()) {
    // A timer that was replaced stays in the queue, and is known here by its entry's other time.
    const Entry entry = entry_at(timers_.pop());
    if (entry.header_->timer != *next) continue;
    entry.header_->timer = Entry::no_timer;
    return Due{entry, *next};
  }
  return std::nullopt;
}

size_t KeyedState::memory_bytes() const {
  size_t bytes = index_.memory_bytes() + (used_ids_ * stride_);
  for (uint32_t id = 0; id < used_ids_; ++id) {
    const Entry entry = entry_at(id);
    if (is_erased(entry)) continue;
    if (entry.header_->key_size > Entry::inline_key_size) bytes += entry.header_->key_size;
    for (const Slot<Blob> blob : layout_.blobs_) bytes += entry[blob].capacity();
  }
  return bytes;
}

}  // namespace weir
