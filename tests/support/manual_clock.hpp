#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "weir/clock.hpp"

namespace weir::test {

/// Processing time that moves only when a test says so.
class ManualClock final : public Clock {
public:
  explicit ManualClock(Millis start = 0) : now_{start} {}

  Millis now() const override { return now_; }
  void on_jump(const std::function<void()>& wake) const override {
    const std::scoped_lock lock{mutex_};
    listeners_.push_back(wake);
  }

  void advance(Millis step) {
    now_ += step;
    const std::scoped_lock lock{mutex_};
    for (const auto& wake : listeners_) wake();
  }

private:
  std::atomic<Millis> now_;
  mutable std::mutex mutex_;
  mutable std::vector<std::function<void()>> listeners_;
};

}  // namespace weir::test
