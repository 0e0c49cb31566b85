#pragma once

#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace weir::jvm {

/// Runs a program whose descriptors 0, 1, 2... are copies of `descriptors`. The kernel kills it when the
/// calling thread ends. It ignores SIGTERM and has no terminal, so that it still serves a job that is being
/// stopped. The calling thread is left with all signals blocked. Throws `std::system_error`.
pid_t spawn_dependent(std::vector<std::string> command, std::span<const int> descriptors);

}  // namespace weir::jvm
