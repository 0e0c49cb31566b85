#pragma once

#include <vector>

#include "expressions/expr.hpp"
#include "weir/topology.hpp"

namespace weir {

/// Keeps the rows for which every condition is TRUE, and computes the outputs of those alone.
struct CalcSpec {
  std::vector<ExprPtr> conditions;
  std::vector<ExprPtr> outputs;
};

OperatorFactory make_calc(CalcSpec spec);

/// Computes columns within a source.
std::function<BatchTransform(const TaskContext&)> make_projection(std::vector<ExprPtr> outputs);

}  // namespace weir
