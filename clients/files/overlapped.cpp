#include "clients/files/overlapped.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace weir {

void run_overlapped(size_t count, const std::function<void(size_t)>& work) {
  constexpr size_t most_at_once = 8;
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(count, most_at_once))
    helpers.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace weir
