#pragma once

#include <csignal>
#include <functional>
#include <initializer_list>
#include <thread>

namespace weir::cli {

sigset_t signal_set(std::initializer_list<int> numbers);
/// At once, with the status that a shell gives a process killed by that signal.
[[noreturn]] void exit_as_killed_by(int number);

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
