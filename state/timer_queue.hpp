#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "weir/values.hpp"

namespace weir {

/// Entry ids by time, and those of one time in the order they came.
class TimerQueue {
public:
  void push(Millis time, uint32_t id);
  std::optional<Millis> next_time() const {
    if (is_straggler_next()) return stragglers_.begin()->first;
    return in_order_.empty() ? std::nullopt : std::optional{in_order_.front().time};
  }
  /// The first id of `next_time()`, which must exist.
  uint32_t pop();
  /// An id that is likely to come after so many others.
  std::optional<uint32_t> peek(size_t others) const;

private:
  /// Timers that follow each other at one time, such as the end of a window.
  struct Run {
    Millis time;
    size_t size;
  };
  struct Bucket {
    std::vector<uint32_t> ids;
    size_t popped = 0;
  };

  bool is_straggler_next() const {
    return !stragglers_.empty() && stragglers_.begin()->first < in_order_.front().time;
  }

  /// Most timers are no earlier than any before them, and need no search and no memory of their own.
  std::deque<Run> in_order_;
  std::deque<uint32_t> ids_in_order_;
  /// The others. Invariant: each is earlier than the last run, and came after the run of its own time.
  std::map<Millis, Bucket> stragglers_;
};

}  // namespace weir
