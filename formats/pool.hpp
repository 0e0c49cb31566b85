#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace weir {

/// Lends objects that are costly to make. A thread gets back what it borrowed last if it can, since that is
/// still in its core's cache. Thread-safe, and loans may outlive the pool.
template <class T>
class Pool {
public:
  explicit Pool(std::function<std::unique_ptr<T>()> make) : make_{std::move(make)} {}

  std::shared_ptr<T> borrow() const {
    const std::thread::id borrower = std::this_thread::get_id();
    std::unique_ptr<T> object = shelf_->take(borrower);
    if (object == nullptr) object = make_();
    return {object.release(), [shelf = shelf_, borrower](T* returned) {
              shelf->put({std::unique_ptr<T>{returned}, borrower});
            }};
  }

private:
  struct Idle {
    std::unique_ptr<T> object;
    std::thread::id borrower;
  };

  class Shelf {
  public:
    std::unique_ptr<T> take(std::thread::id borrower) {
      const std::scoped_lock lock{mutex_};
      if (idle_.empty()) return nullptr;
      auto chosen = idle_.end() - 1;
      while (chosen != idle_.begin() && chosen->borrower != borrower) --chosen;
      std::unique_ptr<T> object = std::move(chosen->object);
      idle_.erase(chosen);
      return object;
    }
    void put(Idle returned) {
      const std::scoped_lock lock{mutex_};
      if (idle_.size() < most_idle) idle_.push_back(std::move(returned));
    }

  private:
    static constexpr size_t most_idle = 64;

    std::mutex mutex_;
    std::vector<Idle> idle_;
  };

  std::function<std::unique_ptr<T>()> make_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace weir
