#pragma once

#include <optional>
#include <string>
#include <utility>

#include "state/state_store.hpp"

namespace weir {

/// Any number of timers for each key. Each is an entry of its own, in the key's group.
class KeyedTimers {
public:
  explicit KeyedTimers(StateStore& state) : timers_{&state.add(EntryLayout{})} {}

  void set(Key key, Millis time) {
    timers_->set_timer(timers_->find_or_add(with_suffix(key, time, key_)), time);
  }
  void cancel(Key key, Millis time) {
    if (const Entry timer = timers_->find(with_suffix(key, time, key_))) timers_->erase(timer);
  }

  /// No timer is earlier than this, though one that was cancelled may make it too early.
  std::optional<Millis> next() const { return timers_->next_timer(); }

  /// Removes the earliest timer at or before `time`, and gives its key's entry in `table`, which may be new.
  std::optional<KeyedState::Due> pop_due(Millis time, KeyedState& table) {
    std::optional<KeyedState::Due> due = timers_->pop_due(time);
    if (due) timers_->erase(std::exchange(due->entry, table.find_or_add(without_suffix(due->entry.key()))));
    return due;
  }

private:
  KeyedState* timers_;
  std::string key_;
};

}  // namespace weir
