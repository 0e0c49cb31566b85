#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "weir/column_builder.hpp"
#include "weir/detail/state_type.hpp"

namespace weir {
namespace detail {

/// Sets each of `rows` in `out`. Every partition runs a copy of its own.
using RowLoop =
    std::function<void(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out)>;

/// What one row does to one accumulator, in the order of the members.
struct AggregateStep {
  void* accumulator;
  RowIndex row;
  bool reports_before;
  /// 1 adds the row, -1 takes it back, and 0 leaves it out.
  int8_t weight;
  bool reports_after;
  bool clears;
};

struct AggregateMethods {
  const StateType* accumulator = nullptr;
  bool retracts = false;
  /// What the steps report fills `out` from its first row.
  void (*run)(std::span<const AggregateStep> steps, std::span<const Column> inputs,
              ColumnBuilder& out) = nullptr;
  void (*report)(const void* accumulator, ColumnBuilder& out, RowIndex row) = nullptr;
  /// Null if accumulators cannot be merged.
  void (*merge)(void* into, const void* later) = nullptr;
};

}  // namespace detail

/// A SQL function that is written in C++, for `Session::add_function`. `scalar_function` and `table_function`
/// of `weir/functions.hpp` make one, and so does `aggregate_function` of `weir/aggregates.hpp`.
struct UserFunction {
  enum class Kind : uint8_t { scalar, aggregate, table };

  /// What SQL calls it, in any letter case, or the class that CREATE FUNCTION names.
  std::string name;
  Kind kind = Kind::scalar;
  /// A row in which an argument is NULL and its parameter NOT NULL never reaches the function.
  std::vector<Type> parameters;
  /// Of a table function, an ARRAY of its rows.
  Type result;
  /// Whether equal arguments give equal results, so that a call may be computed once, or while planning.
  bool deterministic = true;

  detail::RowLoop loop;
  detail::AggregateMethods aggregate;

  UserFunction nondeterministic() && {
    deterministic = false;
    return std::move(*this);
  }
};

}  // namespace weir
