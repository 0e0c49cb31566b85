#include "cli/stop_signals.hpp"

#include <chrono>
#include <cstdlib>

#include <pthread.h>

namespace weir::cli {
namespace {

/// What a shell adds to a signal's number, to give the status of a process that it killed.
constexpr int killed_status = 128;

/// `timeout`, `make` and supervisors signal both a process and its group, so one request can arrive twice.
/// Taking the echo for impatience would lose what the sinks have yet to commit.
constexpr std::chrono::milliseconds longest_echo{500};

sigset_t stop_signals() { return signal_set({SIGINT, SIGTERM}); }

}  // namespace

sigset_t signal_set(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

void exit_as_killed_by(int number) { std::_Exit(killed_status + number); }

void block_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

StopSignals::StopSignals(std::function<void()> stop) {
  block_stop_signals();
  waiter_ = std::jthread{[signals = stop_signals(), stop = std::move(stop)](const std::stop_token& finished) {
    int number = 0;
    const auto next_signal = [&] { return sigwait(&signals, &number) == 0 && !finished.stop_requested(); };
    if (!next_signal()) return;
    const int first = number;
    const auto echoes_until = std::chrono::steady_clock::now() + longest_echo;
    stop();
    while (next_signal()) {
      const bool is_echo = number == first && std::chrono::steady_clock::now() < echoes_until;
      if (!is_echo) exit_as_killed_by(number);
    }
  }};
}

StopSignals::~StopSignals() {
  waiter_.request_stop();
  pthread_kill(waiter_.native_handle(), SIGINT);
}

}  // namespace weir::cli
