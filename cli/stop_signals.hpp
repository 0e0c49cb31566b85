#pragma once

#include <functional>
#include <thread>

namespace weir::cli {

/// While it lives, the first SIGINT or SIGTERM calls `stop` on a thread of its own, and a second one kills
/// the process. It must be made before any other thread starts, as threads inherit the signals that they
/// block.
class StopSignals {
public:
  explicit StopSignals(std::function<void()> stop);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

private:
  std::jthread waiter_;
};

}  // namespace weir::cli
