#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "weir/error.hpp"

namespace weir::session {

/// Guards a session's state. Planning runs users' code under it, and code that calls the session again gets
/// an error where it would wait for itself.
class StateMutex {
public:
  void lock() {
    if (owner_.load() == std::this_thread::get_id())
      throw Error{"a session cannot be called by code that it runs while it plans a statement"};
    mutex_.lock();
    owner_ = std::this_thread::get_id();
  }

  void unlock() {
    owner_ = std::thread::id{};
    mutex_.unlock();
  }

private:
  std::mutex mutex_;
  std::atomic<std::thread::id> owner_;
};

}  // namespace weir::session
