#pragma once

#include <algorithm>
#include <optional>

#include "weir/error.hpp"
#include "weir/values.hpp"

namespace weir::actors {

/// What one actor does, apart from being an actor. Each message goes to an overload of `receive` in the
/// derived class, and is followed by `work`.
class Role {
public:
  Role() = default;
  Role(const Role&) = delete;
  Role& operator=(const Role&) = delete;
  Role(Role&&) = delete;
  Role& operator=(Role&&) = delete;
  virtual ~Role() = default;

  /// Does all that can be done without another message.
  virtual void work() = 0;
  /// The processing time at which there will be more to do.
  virtual std::optional<Millis> deadline() const = 0;
  /// Hears what any other call threw.
  virtual void fail(Error error) = 0;
  /// Once true, the role is destroyed and its actor quits.
  virtual bool done() const = 0;
};

inline std::optional<Millis> earlier(std::optional<Millis> first, std::optional<Millis> second) {
  if (first && second) return std::min(*first, *second);
  return first ? first : second;
}

}  // namespace weir::actors
