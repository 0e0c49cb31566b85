#pragma once

#include <optional>
#include <vector>

#include "core/settings.hpp"
#include "expressions/aggregates/aggregate_call.hpp"
#include "weir/operator.hpp"

namespace weir {

/// GROUP BY, and DISTINCT, which has no aggregates. The input is routed by `keys`; if it updates, it needs
/// its `-U`. The output is the keys, then the aggregates. It holds only inserts if `at_end` is set, or if
/// the input does and there are no aggregates.
struct GroupBySpec {
  std::vector<Type> input;
  std::vector<int> keys;
  std::vector<AggregateCall> aggregates;
  bool input_retracts = false;
  bool emit_update_before = true;
  /// Batch mode. With no keys, there is a row even if no input came.
  bool at_end = false;
  std::optional<MiniBatch> mini_batch;
  Overflow overflow = Overflow::error;
};

OperatorFactory make_group_by(GroupBySpec spec);

}  // namespace weir
