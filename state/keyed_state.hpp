#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "state/entry_pool.hpp"
#include "state/key_groups.hpp"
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

  size_t size() const { return index_.size(); }

  Entry find(const Key& key);
  Entry find_or_add(const Key& key);
  /// Sets `entries[i]` to the entry of `keys[i]`. Much faster than a key at a time.
  void find(const Keys& keys, std::vector<Entry>& entries);
  void find_or_add(const Keys& keys, std::vector<Entry>& entries);
  /// Starts to load the entries with these hashes, for a caller that must then find them one at a time.
  void prefetch(std::span<const Hash> hashes) const;

  /// Frees the entry, with its blobs and its timer.
  void erase(Entry entry);
  /// Whether the entry has been erased, provided that none was added since. A batch may hold a key twice.
  static bool is_erased(Entry entry) { return EntryPool::is_erased(entry); }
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
  /// Up to `count` different entries. Each call goes on where the last one stopped, round and round.
  std::vector<Entry> next_in_turn(size_t count);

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

  /// Of a large table, estimated from a sample.
  size_t memory_bytes() const;

private:
  friend class StateStore;

  Entry add(const Key& key);
  Entry written(Entry entry) const;
  Entry start_loading(Hash hash) const;
  void prefetch_entry(Entry entry) const;
  void prefetch_blobs(Entry entry) const;
  void prefetch_next_due() const;
  template <class Settle>
  void look_up(const Keys& keys, std::vector<Entry>& entries, Settle settle);

  /// A snapshot holds the entries as they were when it began. It is taken bit by bit, while the operator
  /// runs on: an entry is saved when the operator first asks for it, or else when its turn comes.
  void begin_snapshot();
  std::optional<std::string> next_records();
  Entry saved(Entry entry) {
    if (entry.header_->snapshot != snapshot_) save(entry);
    return entry;
  }
  void save(Entry entry);
  void restore(std::string_view records, uint32_t format, KeyGroups owned);
  void restore_routed_items(const EntryPool::Record& record, KeyGroups owned);

  /// Ages some entries, and erases those older than `max_age` that have no timer. True once all had their
  /// turn.
  bool sweep(uint8_t max_age);
  void compact();

  EntryPool pool_;
  KeyIndex index_;
  TimerQueue timers_;

  uint8_t snapshot_ = 0;
  /// The entries with ids from here to `unsaved_end_` have not had their turn.
  uint32_t unsaved_ = 0;
  uint32_t unsaved_end_ = 0;
  std::deque<std::string> records_;
  uint32_t unswept_ = 0;
  uint32_t turn_ = 0;
};

}  // namespace weir
