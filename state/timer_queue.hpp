#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "weir/values.hpp"

namespace weir {

/// Entry ids by time. Timers cluster on few times, such as the ends of windows, so each time has a list.
class TimerQueue {
public:
  void push(Millis time, uint32_t id);
  std::optional<Millis> next_time() const;
  /// The first id of `next_time()`, which must exist.
  uint32_t pop();

private:
  struct Bucket {
    std::vector<uint32_t> ids;
    size_t popped = 0;
  };

  std::map<Millis, Bucket> buckets_;
};

}  // namespace weir
