#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace weir {

/// Lends objects that are costly to make. The one returned last is lent first, while it is still in a cache.
/// Thread-safe, and loans may outlive the pool.
template <class T>
class Pool {
public:
  explicit Pool(std::function<std::unique_ptr<T>()> make) : make_{std::move(make)} {}

  std::shared_ptr<T> borrow() const {
    std::unique_ptr<T> object = shelf_->take();
    if (object == nullptr) object = make_();
    return {object.release(), [shelf = shelf_](T* returned) { shelf->put(std::unique_ptr<T>{returned}); }};
  }

private:
  class Shelf {
  public:
    std::unique_ptr<T> take() {
      const std::scoped_lock lock{mutex_};
      if (idle_.empty()) return nullptr;
      std::unique_ptr<T> object = std::move(idle_.back());
      idle_.pop_back();
      return object;
    }
    void put(std::unique_ptr<T> object) {
      const std::scoped_lock lock{mutex_};
      if (idle_.size() < most_idle) idle_.push_back(std::move(object));
    }

  private:
    static constexpr size_t most_idle = 64;

    std::mutex mutex_;
    std::vector<std::unique_ptr<T>> idle_;
  };

  std::function<std::unique_ptr<T>()> make_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace weir
