#pragma once

#include "weir/job.hpp"

namespace weir::actors {

/// Turns what would be a deadlock into an error.
inline void refuse_waiting_from_within(const JobControl& job) {
  if (job.waits_for_this_thread()) throw Error{"a job cannot be waited for from its own callback"};
}

}  // namespace weir::actors
