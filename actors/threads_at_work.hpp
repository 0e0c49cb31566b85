#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace weir::actors {

/// The threads that are running the actors of one job at this moment. The job cannot end before they return,
/// so none of them may wait for it. Any thread may use it.
class ThreadsAtWork : public std::enable_shared_from_this<ThreadsAtWork> {
public:
  /// Where one actor notes its thread, so that actors need not contend for a lock.
  using Seat = std::shared_ptr<std::atomic<std::thread::id>>;

  /// Counts the calling thread in for as long as it lives.
  class Turn {
  public:
    explicit Turn(const Seat& seat) : thread_{*seat} {
      thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { thread_.store(std::thread::id{}, std::memory_order_relaxed); }

  private:
    std::atomic<std::thread::id>& thread_;
  };

  Seat add_seat() {
    const std::scoped_lock lock{mutex_};
    return {shared_from_this(), &seats_.emplace_back()};
  }

  bool include_this_thread() const {
    const std::scoped_lock lock{mutex_};
    return std::ranges::any_of(seats_, [](std::thread::id id) { return id == std::this_thread::get_id(); });
  }

private:
  mutable std::mutex mutex_;
  std::deque<std::atomic<std::thread::id>> seats_;
};

}  // namespace weir::actors
