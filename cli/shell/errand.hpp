#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <thread>

#include "cli/shell/terminal.hpp"
#include "core/errors.hpp"

namespace weir::cli {

/// Work on a thread of its own, so that the shell's thread can watch the terminal. It wakes that at its end.
class Errand {
public:
  Errand(const Terminal& terminal, std::function<void()> work)
      : thread_{[this, &terminal, work = std::move(work)] {
          try {
            work();
          } catch (...) {
            failure_ = current_error();
          }
          done_ = true;
          terminal.wake();
        }} {}

  bool is_done() const { return done_; }
  /// Once it is done.
  const std::optional<Error>& failure() const { return failure_; }

private:
  std::optional<Error> failure_;
  std::atomic<bool> done_ = false;
  std::jthread thread_;
};

}  // namespace weir::cli
