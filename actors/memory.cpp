#include "actors/memory.hpp"

#include <algorithm>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "core/errors.hpp"
#include "core/quantity_text.hpp"

namespace weir::actors {
namespace {

constexpr uint64_t unlimited = UINT64_MAX;

uint64_t bytes_in_pages(uint64_t pages) { return pages * sysconf(_SC_PAGESIZE); }

uint64_t limit_in_file(const std::string& path) {
  uint64_t bytes = 0;
  return std::ifstream{path} >> bytes ? bytes : unlimited;
}

/// The lowest that a cgroup or any above it has.
uint64_t limit_of_group(std::string_view root, std::string_view group, std::string_view file) {
  const uint64_t own = limit_in_file(fmt::format("{}{}/{}", root, group, file));
  const size_t slash = group.rfind('/');
  return slash == std::string_view::npos ? own
                                         : std::min(own, limit_of_group(root, group.substr(0, slash), file));
}

uint64_t cgroup_limit() {
  uint64_t limit = unlimited;
  std::ifstream groups{"/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::"))
      limit = std::min(limit, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
    if (line.find(":memory:") != std::string::npos)
      limit = std::min(limit, limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
  }
  return limit;
}

/// Linux does not enforce `ulimit -m`, so it can stand for a limit that a supervisor does, such as YARN.
uint64_t resident_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_RSS, &limit) == 0 ? limit.rlim_cur : unlimited;
}

uint64_t resident_bytes() {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  std::ifstream{"/proc/self/statm"} >> mapped >> resident;
  return bytes_in_pages(resident);
}

}  // namespace

uint64_t default_memory_limit() {
  constexpr uint64_t percent = 85;
  return std::min({bytes_in_pages(sysconf(_SC_PHYS_PAGES)), cgroup_limit(), resident_limit()}) / 100 *
         percent;
}

bool MemoryWatch::finds_too_much(uint64_t limit, Millis now) {
  constexpr Millis interval = 20;
  Millis due = next_look_.load(std::memory_order_relaxed);
  if (now < due || !next_look_.compare_exchange_strong(due, now + interval)) return false;
  return resident_bytes() > limit;
}

Error memory_error(uint64_t limit, const JobMetrics& metrics) {
  const auto state_of = [](const NodeMetrics& node) { return node.total().state_bytes; };
  const NodeMetrics& largest = *std::ranges::max_element(metrics.nodes, {}, state_of);
  std::string message = fmt::format("the job needs more memory than its limit of {}", size_text(limit));
  if (state_of(largest) > 0) {
    message +=
        fmt::format("; the largest state is that of {}, with {}", largest.name, size_text(state_of(largest)));
  }
  return Error{message}.hint(
      "let old state expire with 'table.exec.state.ttl', or raise 'weir.memory.limit'");
}

}  // namespace weir::actors
