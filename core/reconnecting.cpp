#include "core/reconnecting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/core.h>

namespace weir {

bool RetryPolicy::await_retry(const Error& error, int retries) const {
  constexpr int longest_pause_seconds = 5;
  if (error.cause() != Error::Cause::environment || retries >= max_retries) return false;
  notify(fmt::format("{}; trying again ({} of {})", error.what(), retries + 1, max_retries));
  std::this_thread::sleep_for(std::chrono::seconds{std::min(retries, longest_pause_seconds)});
  return true;
}

}  // namespace weir
