#include "state/keyed_state.hpp"

#include <algorithm>
#include <utility>

#include "state/same_bytes.hpp"

namespace weir {

KeyedState::KeyedState(EntryLayout layout) : pool_{std::move(layout)} {}

// These two are inlined into the loops over a batch, where passing each key through memory would stall.
[[gnu::always_inline]] inline Entry KeyedState::look_up(const Key& key) {
  const uint32_t id = index_.find(key.hash, [&](uint32_t candidate) __attribute__((always_inline)) {
    return same_bytes(pool_.at(candidate).key().bytes, key.bytes);
  });
  return id == KeyIndex::none ? Entry{} : saved(pool_.at(id));
}

[[gnu::always_inline]] inline Entry KeyedState::look_up_or_add(const Key& key) {
  const Entry found = look_up(key);
  if (!found) return add(key);
  if (!pool_.layout().ages_from_creation_) found.header_->age = 0;
  return found;
}

Entry KeyedState::find(const Key& key) { return look_up(key); }
Entry KeyedState::find_or_add(const Key& key) { return look_up_or_add(key); }

/// Loads a later key's cell, and the entry that a nearer key's cell points at, so that misses overlap.
void KeyedState::prefetch(const Keys& keys, size_t position) const {
  constexpr size_t distance = 8;
  constexpr size_t cached_entries = 4096;
  if (size() < cached_entries || position + (2 * distance) >= keys.size()) return;
  index_.prefetch(keys[position + (2 * distance)].hash);
  const uint32_t id = index_.find(keys[position + distance].hash, [](uint32_t) { return true; });
  if (id == KeyIndex::none) return;
  __builtin_prefetch(pool_.at(id).header_);
  __builtin_prefetch(pool_.at(id).header_ + 1);
}

void KeyedState::find(const Keys& keys, std::vector<Entry>& entries) {
  entries.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    entries[i] = look_up(keys[i]);
  }
}

void KeyedState::find_or_add(const Keys& keys, std::vector<Entry>& entries) {
  entries.resize(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    prefetch(keys, i);
    entries[i] = look_up_or_add(keys[i]);
  }
}

Entry KeyedState::add(const Key& key) {
  const Entry entry = pool_.add(key);
  entry.header_->snapshot = snapshot_;
  index_.insert(key.hash, entry.header_->id);
  return entry;
}

void KeyedState::erase(Entry entry) {
  index_.erase(entry.header_->hash, entry.header_->id);
  pool_.erase(entry);
}

void KeyedState::reset(Entry entry) { pool_.reset(entry); }

std::vector<Entry> KeyedState::entries() {
  std::vector<Entry> all;
  all.reserve(size());
  for (uint32_t id = 0; id < pool_.id_bound(); ++id) {
    if (!is_erased(pool_.at(id))) all.push_back(saved(pool_.at(id)));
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
    const Entry entry = pool_.at(timers_.pop());
    if (entry.header_->timer != *next) continue;
    saved(entry).header_->timer = Entry::no_timer;
    return Due{entry, *next};
  }
  return std::nullopt;
}

size_t KeyedState::memory_bytes() const { return index_.memory_bytes() + pool_.memory_bytes(); }

bool KeyedState::sweep(uint8_t max_age) {
  constexpr uint32_t entries_at_a_time = 1 << 18;
  const uint32_t end = std::min(pool_.id_bound(), unswept_ + entries_at_a_time);
  for (; unswept_ < end; ++unswept_) {
    const Entry entry = pool_.at(unswept_);
    if (is_erased(entry)) continue;
    if (entry.header_->age < max_age) {
      ++entry.header_->age;
    } else if (!entry.timer() && pool_.layout().expires_) {
      erase(saved(entry));
    }
  }
  if (unswept_ < pool_.id_bound()) return false;
  unswept_ = 0;
  if (size() < pool_.id_bound() / 4 && unsaved_ == unsaved_end_) compact();
  return true;
}

void KeyedState::compact() {
  pool_.close_gaps();
  index_ = {};
  timers_ = {};
  for (uint32_t id = 0; id < pool_.id_bound(); ++id) {
    const Entry entry = pool_.at(id);
    index_.insert(entry.header_->hash, id);
    if (const std::optional<Millis> timer = entry.timer()) timers_.push(*timer, id);
  }
}

}  // namespace weir
