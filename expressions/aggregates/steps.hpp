#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "state/entry.hpp"
#include "weir/selection.hpp"

namespace weir {

/// 1 adds a row to an aggregate, -1 takes it back, and 0 leaves it out.
using Weight = int8_t;

/// What a step does besides updating its entry, in this order.
namespace action {
using Set = uint8_t;
inline constexpr Set none = 0;
inline constexpr Set report_before = 1;
inline constexpr Set report_after = 2;
/// Forgets all values, also those that were never properly taken back.
inline constexpr Set clear = 4;
}  // namespace action

/// What to do with each row of a batch. An operator decides that once, and every aggregate then runs
/// through the steps in a tight loop of its own.
struct Steps {
  /// Step `i` applies the row `rows[i]` to `entries[i]`.
  Selection rows;
  std::vector<Entry> entries;
  std::vector<Weight> weights;
  std::vector<action::Set> actions;

  size_t size() const { return entries.size(); }

  void push(Entry entry, Weight weight, action::Set also = action::none) {
    entries.push_back(entry);
    weights.push_back(weight);
    actions.push_back(also);
  }

  /// Gives each of `entries` the same weight and actions.
  void fill(Weight weight, action::Set also = action::none) {
    weights.assign(size(), weight);
    actions.assign(size(), also);
  }

  void clear() {
    entries.clear();
    weights.clear();
    actions.clear();
  }
};

/// Pairs of entries, to be combined in order.
struct Merges {
  std::vector<Entry> into;
  std::vector<Entry> from;

  void push(Entry target, Entry source) {
    into.push_back(target);
    from.push_back(source);
  }

  void clear() {
    into.clear();
    from.clear();
  }
};

}  // namespace weir
