#pragma once

#include <optional>
#include <vector>

#include "operators/join/join.hpp"
#include "sql/planner/node.hpp"

/// Reads the conditions of a join, which are over its left columns and then its right ones.
namespace weir::plan {

/// Whose columns an expression reads.
enum class Side : uint8_t { neither, left, right, both };
Side side_of(const ExprPtr& expr, int left_width);

/// One equality between the two inputs. Each value is over the columns of its own input.
struct KeyPart {
  ExprPtr left;
  ExprPtr right;
  bool null_safe = false;
};

struct JoinKey {
  std::vector<KeyPart> parts;
  /// The conditions that are no such equality.
  Conditions rest;

  /// The columns of one input that are parts by themselves.
  std::vector<int> columns(ExprPtr KeyPart::* side) const;
};

JoinKey find_key(const Conditions& conditions, int left_width);
/// With one part for each of `right_columns`, and no others.
JoinKey find_key(const Conditions& conditions, int left_width, std::vector<int> right_columns);

/// The event-time window whose start and end both inputs must agree on.
struct JoinWindow {
  Windowing windowing;
  int end_part;
};
std::optional<JoinWindow> find_window(const JoinKey& key, const Node& left, const Node& right);

/// Looks for a lower and an upper bound on how far apart two time attributes are, and takes the conditions
/// that set them out of `conditions`. `columns` are those of both inputs.
std::optional<JoinInterval> take_interval(Conditions& conditions, const Columns& columns, int left_width);

/// Looks for a condition by which the rows of one input, at some time, can pair no more with those of the
/// other. `columns` are those of both inputs.
std::optional<LastChance> find_last_chance(const Conditions& conditions, const Columns& columns, Port port,
                                           const Node& other);

/// Whether `condition` cannot be TRUE if every column of `side` is NULL.
bool rejects_nulls(const ExprPtr& condition, Side side, int left_width);

}  // namespace weir::plan
