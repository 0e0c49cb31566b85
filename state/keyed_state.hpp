#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "state/entry.hpp"
#include "state/key_index.hpp"
#include "state/timer_queue.hpp"

namespace weir {

/// A table from keys to entries, each with at most one timer. Every stateful operator stands on it.
///
/// Entries refer to each other only by key, and hold no addresses. That is what lets one piece of code
/// store, rescale and expire the state of every operator.
class KeyedState {
public:
  explicit KeyedState(EntryLayout layout);
  KeyedState(const KeyedState&) = delete;
  KeyedState& operator=(const KeyedState&) = delete;
  KeyedState(KeyedState&&) = delete;
  KeyedState& operator=(KeyedState&&) = delete;
  ~KeyedState();

  size_t size() const { return index_.size(); }

  Entry find(Key key);
  Entry find_or_add(Key key);
  /// Sets `entries[i]` to the entry of `keys[i]`. Much faster than a key at a time.
  void find(const Keys& keys, std::vector<Entry>& entries);
  void find_or_add(const Keys& keys, std::vector<Entry>& entries);

  /// Frees the entry, with its blobs and its timer.
  void erase(Entry entry);
  /// Whether the entry has been erased, provided that none was added since. A batch may hold a key twice.
  static bool is_erased(Entry entry) { return entry.header_->key_size == erased_key_size; }
  /// Erases those of `entries`, which may repeat, that are `unused`.
  template <class Predicate>
  void erase_if(std::span<const Entry> entries, Predicate unused) {
    for (const Entry entry : entries) {
      if (!is_erased(entry) && unused(entry)) erase(entry);
    }
  }
  /// Returns every slot to zeros, and keeps the key and the timer.
  void reset(Entry entry);

  /// Every entry, in no particular order.
  std::vector<Entry> entries();

  /// Replaces the entry's timer. Whether it counts event time or processing time is up to the caller.
  void set_timer(Entry entry, Millis time);
  /// Sets the timer unless it is set to an earlier time.
  void set_timer_by(Entry entry, Millis time) {
    if (!entry.timer() || time < *entry.timer()) set_timer(entry, time);
  }
  /// No timer is earlier than this, though one that was replaced may make it too early.
  std::optional<Millis> next_timer() const { return timers_.next_time(); }

  struct Due {
    Entry entry;
    Millis time;
  };
  /// Unsets and gives the earliest timer at or before `time`. Equal timers come in the order they were set.
  std::optional<Due> pop_due(Millis time);

  /// Walks all entries.
  size_t memory_bytes() const;

private:
  static constexpr uint32_t erased_key_size = UINT32_MAX;
  static constexpr uint32_t chunk_entries = 1024;
  static constexpr uint32_t max_entries = 1U << 31U;

  Entry entry_at(uint32_t id) const;
  uint32_t take_id();
  Entry add(Key key);
  void release(Entry entry);
  void prefetch(const Keys& keys, size_t position) const;

  EntryLayout layout_;
  size_t stride_;
  KeyIndex index_;
  TimerQueue timers_;
  std::vector<Buffer> chunks_;
  uint32_t used_ids_ = 0;
  std::vector<uint32_t> free_ids_;
};

}  // namespace weir
