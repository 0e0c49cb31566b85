#pragma once

#include <coroutine>
#include <memory>
#include <optional>
#include <utility>

namespace weir {

/// A lazy sequence: the result of a function that uses `co_yield`, on a value or on another generator.
///
/// Nothing runs until `next()`, so such a function takes by value whatever its caller may not keep alive.
template <class T>
class [[nodiscard]] Generator {
public:
  class promise_type {
  public:
    Generator get_return_object() { return Generator{this}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T value) {
      value_ = std::move(value);
      return {};
    }
    std::suspend_always yield_value(Generator values) {
      nested_ = std::move(values);
      return {};
    }
    void return_void() {}
    void unhandled_exception() { throw; }

  private:
    friend Generator;
    std::optional<T> value_;
    Generator nested_;
  };

  /// Yields nothing.
  Generator() = default;

  /// Throws what the function throws.
  std::optional<T> next() {
    while (promise_) {
      if (promise_->value_) return std::exchange(promise_->value_, std::nullopt);
      if (std::optional<T> value = promise_->nested_.next()) return value;
      const Handle handle = Handle::from_promise(*promise_);
      handle.resume();
      if (handle.done()) promise_.reset();
    }
    return std::nullopt;
  }

private:
  using Handle = std::coroutine_handle<promise_type>;

  struct Destroy {
    void operator()(promise_type* promise) const { Handle::from_promise(*promise).destroy(); }
  };

  explicit Generator(promise_type* promise) : promise_{promise} {}

  std::unique_ptr<promise_type, Destroy> promise_;
};

}  // namespace weir
