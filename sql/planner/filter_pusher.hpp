#pragma once

#include <functional>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Takes filters towards the sources, through the nodes that it may enter.
class FilterPusher {
public:
  explicit FilterPusher(std::function<bool(const Node&)> may_enter) : may_enter_{std::move(may_enter)} {}

  /// The rows of `node` that pass `conditions`.
  PlanPtr push(PlanPtr node, Conditions conditions) const;
  /// For conditions that have taken in the expressions of one more projection.
  FilterPusher past_computation() const;

private:
  std::function<bool(const Node&)> may_enter_;
  int computations_ = 0;
};

}  // namespace weir::plan
