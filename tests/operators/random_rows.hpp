#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weir/type.hpp"
#include "weir/values.hpp"

namespace weir::test {

/// A row of the models of joins and ranks, drawn from so few values that rows often meet and tie.
struct Row {
  std::optional<int64_t> key;
  int64_t value;
  Millis time;

  static std::vector<Type> types() { return {Type::bigint(), Type::bigint(), Type::timestamp(3)}; }
  /// Its time is `earliest` or a little later.
  static Row random(Millis earliest = 0);
  std::string text() const;

  friend bool operator==(const Row&, const Row&) = default;
};

/// The rows of an input in the order of arrival, changed at random. Each change is returned as text.
struct RandomInput {
  std::vector<Row> rows;

  std::string insert(const Row& row);
  std::string change(bool updating);
  std::string retract_all();
};

/// One changelog from a few calls of `change`.
std::string several(const std::function<std::string()>& change);

}  // namespace weir::test
