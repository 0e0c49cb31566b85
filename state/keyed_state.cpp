#include "state/keyed_state.hpp"

#include <algorithm>
#include <utility>

#include "core/prefetch.hpp"
#include "core/short_bytes.hpp"

namespace weir {

KeyedState::KeyedState(EntryLayout layout) : pool_{std::move(layout)} {}

Entry KeyedState::find(const Key& key) {
  const uint32_t id = index_.find(
      key.hash, [&](uint32_t candidate) { return same_bytes(pool_.at(candidate).key().bytes, key.bytes); });
  return id == KeyIndex::none ? Entry{} : saved(pool_.at(id));
}

Entry KeyedState::find_or_add(const Key& key) {
  const Entry found = find(key);
  return found ? written(found) : add(key);
}

Entry KeyedState::written(Entry entry) const {
  if (!pool_.layout().ages_from_creation_) entry.header_->age = 0;
  return entry;
}

void KeyedState::prefetch_entry(Entry entry) const {
  weir::prefetch(entry.header_);
  weir::prefetch(entry.header_ + 1);
  weir::prefetch(reinterpret_cast<const char*>(entry.header_) + pool_.layout().size_ - 1);
}

/// Collections have their header at one end of a blob, and their newest item at the other.
void KeyedState::prefetch_blobs(Entry entry) const {
  for (const Slot<Blob> slot : pool_.layout().blobs_) {
    const Blob& blob = entry[slot];
    if (blob.empty()) continue;
    weir::prefetch(blob.data());
    weir::prefetch(blob.data() + blob.size() - 1);
  }
}

/// Gives the first entry with this hash, if any.
Entry KeyedState::start_loading(Hash hash) const {
  const uint32_t id = index_.find(hash, [](uint32_t) { return true; });
  if (id == KeyIndex::none) return {};
  prefetch_entry(pool_.at(id));
  return pool_.at(id);
}

void KeyedState::prefetch(std::span<const Hash> hashes) const {
  for (const Hash hash : hashes) index_.prefetch(hash);
  for (const Hash hash : hashes) start_loading(hash);
}

/// Each stage starts the loads that the next one needs, for many keys, so that their cache misses overlap.
/// `settle(key, entry)` gets the key's entry if the first with its hash was it, and otherwise none.
template <class Settle>
void KeyedState::look_up(const Keys& keys, std::vector<Entry>& entries, Settle settle) {
  constexpr size_t stage_keys = 128;
  entries.assign(keys.size(), Entry{});
  for (size_t first = 0; first < keys.stored_size(); first += stage_keys) {
    const size_t end = std::min(first + stage_keys, keys.stored_size());
    for (size_t i = first; i < end; ++i) index_.prefetch(keys.stored(i).hash);
    for (size_t i = first; i < end; ++i) entries[i] = start_loading(keys.stored(i).hash);
    for (size_t i = first; i < end; ++i) {
      const bool is_hit = entries[i] && same_bytes(entries[i].key().bytes, keys.stored(i).bytes);
      if (is_hit) prefetch_blobs(entries[i]);
      entries[i] = settle(keys.stored(i), is_hit ? saved(entries[i]) : Entry{});
    }
  }
  // Backwards, since no row's position is after the row.
  const std::span<const uint32_t> positions = keys.positions();
  for (size_t i = positions.size(); i-- > 0;) entries[i] = entries[positions[i]];
}

void KeyedState::find(const Keys& keys, std::vector<Entry>& entries) {
  look_up(keys, entries, [this](const Key& key, Entry hit) { return hit ? hit : find(key); });
}

void KeyedState::find_or_add(const Keys& keys, std::vector<Entry>& entries) {
  look_up(keys, entries, [this](const Key& key, Entry hit) { return hit ? written(hit) : find_or_add(key); });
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

std::vector<Entry> KeyedState::next_in_turn(size_t count) {
  std::vector<Entry> chosen;
  for (count = std::min<size_t>(count, pool_.id_bound()); count > 0; --count) {
    if (turn_ >= pool_.id_bound()) turn_ = 0;
    const Entry entry = pool_.at(turn_++);
    if (is_erased(entry)) continue;
    prefetch_blobs(entry);
    index_.prefetch(entry.header_->hash);
    chosen.push_back(saved(entry));
  }
  return chosen;
}

void KeyedState::set_timer(Entry entry, Millis time) {
  time = std::max(time, Entry::no_timer + 1);
  if (std::exchange(entry.header_->timer, time) != time) timers_.push(time, entry.header_->id);
}

/// An entry that is due has mostly lain untouched for long, and is about to be read and erased.
void KeyedState::prefetch_next_due() const {
  constexpr size_t distance = 4;
  if (const auto later = timers_.peek(2 * distance)) prefetch_entry(pool_.at(*later));
  const auto sooner = timers_.peek(distance);
  if (!sooner) return;
  const Entry entry = pool_.at(*sooner);
  index_.prefetch(entry.header_->hash);
  for (const Slot<Blob> blob : pool_.layout().blobs_) entry[blob].prefetch();
}

std::optional<KeyedState::Due> KeyedState::pop_due(Millis time) {
  for (auto next = timers_.next_time(); next && *next <= time; next = timers_.next_time()) {
    prefetch_next_due();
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
