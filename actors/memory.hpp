#pragma once

#include <atomic>
#include <cstdint>

#include "weir/error.hpp"
#include "weir/metrics.hpp"

namespace weir::actors {

/// Most of what the machine and this process's cgroups allow.
uint64_t default_memory_limit();

/// Looks at how much memory the process holds, when asked and at most every few milliseconds. The tasks of
/// a job share one, from any thread.
class MemoryWatch {
public:
  bool finds_too_much(uint64_t limit, Millis now);

private:
  std::atomic<Millis> next_look_ = start_of_time;
};

/// Names the node with the most state.
Error memory_error(uint64_t limit, const JobMetrics& metrics);

}  // namespace weir::actors
