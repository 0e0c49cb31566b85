#pragma once

#include <cstddef>

#include <caf/fwd.hpp>

namespace weir::actors {

/// An actor that would rather run on the thread that serves its partition. Then a batch is read by the core
/// that made it, and an operator's state stays in one cache. An idle thread takes any actor.
struct Partitioned {
  size_t partition;
  /// The same for all actors of a job.
  const void* job = nullptr;
  /// Whether it brings in new rows. It then gives way to the job's others, whose rows are still in the cache.
  bool gives_way = false;
};

/// Threads share one queue and sleep when it is empty, where CAF's work stealing polls. An actor takes one
/// message at a turn, so that a busy one starves no other.
void configure_scheduler(caf::actor_system_config& config, int threads);

}  // namespace weir::actors
