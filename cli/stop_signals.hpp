#pragma once

#include <functional>
#include <thread>

namespace weir::cli {

/// Holds SIGINT and SIGTERM back for `StopSignals`. It must be called before any other thread starts, as
/// threads inherit the signals that they block.
void block_stop_signals();

/// While it lives, the first SIGINT or SIGTERM calls `stop` on a thread of its own, and a second one kills
/// the process.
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
