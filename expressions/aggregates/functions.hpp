#pragma once

#include <span>
#include <string_view>

#include "expressions/aggregates/accumulator.hpp"
#include "expressions/aggregates/resolve.hpp"

namespace weir {

class AggregateSite;

/// What a function keeps of its values.
enum class Keeps : uint8_t {
  /// A count or a sum.
  total,
  /// One of them, unless they can leave.
  one_value,
  /// All of them, and its result grows with them.
  all_values,
  /// Nothing: it needs OVER, which computes it from the position of the row.
  position,
};

struct AggregateFunction {
  std::string_view name;
  std::string_view usage;
  std::string_view doc;
  Keeps keeps;
  /// Checks the arguments, and returns the type of the result.
  Type (*resolve)(AggregateSite& site);
  AccumulatorPtr (*make)(const AccumulatorSpec& spec) = nullptr;
};

std::span<const AggregateFunction> aggregate_functions();
const AggregateFunction& function_of(const AggregateCall& call);

inline Keeps what_is_kept(const AggregateCall& call) { return function_of(call).keeps; }

}  // namespace weir
