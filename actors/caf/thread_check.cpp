#include "actors/caf/thread_check.hpp"

#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/errors.hpp"

namespace weir::actors {

void require_threads(size_t count) {
  std::mutex gate;
  std::vector<std::jthread> threads;
  const std::scoped_lock closed{gate};
  try {
    while (threads.size() < count) threads.emplace_back([&gate] { const std::scoped_lock passing{gate}; });
  } catch (const std::system_error&) {
    throw environment_error("the job needs {} threads, but the system allows only {} more", count,
                            threads.size())
        .hint(
            "each partition of a source or a sink may take one: run fewer at once, or raise the system's "
            "limit");
  }
}

}  // namespace weir::actors
