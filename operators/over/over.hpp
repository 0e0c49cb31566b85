#pragma once

#include <optional>
#include <vector>

#include "core/settings.hpp"
#include "expressions/aggregates/aggregate_call.hpp"
#include "state/sort_column.hpp"
#include "weir/operator.hpp"

namespace weir {

/// The rows of its partition that an aggregate sees for one row.
struct Frame {
  enum class Unit : uint8_t { rows, range };

  Unit unit = Unit::range;
  /// How far past the row each end lies: in rows, or in the values that are ordered by, of which times count
  /// in milliseconds. PRECEDING is negative, and UNBOUNDED is unset.
  std::optional<double> start;
  std::optional<double> end = 0;

  friend bool operator==(const Frame&, const Frame&) = default;
};

struct OverCall {
  AggregateCall call;
  /// Ranks, LAG and LEAD pay no heed to it.
  Frame frame;
};

/// The input is routed by `partition`. The output is its columns, then one per call.
struct OverSpec {
  std::vector<Type> input;
  std::vector<int> partition;
  std::vector<SortColumn> order;
  std::vector<OverCall> calls;
  Overflow overflow = Overflow::error;
};

/// Batch mode: any order, frame and function.
OperatorFactory make_batch_over(OverSpec spec);

/// For inserts that are ordered by one time attribute, ascending. Frames end at the current row, and no
/// function looks ahead.
OperatorFactory make_event_time_over(OverSpec spec);
OperatorFactory make_processing_time_over(OverSpec spec);

/// For a stream that is ordered by any other value. The input may update, and then needs its `-U`. The
/// output revises earlier rows, and each change costs as much as its partition is long.
OperatorFactory make_revising_over(OverSpec spec);

}  // namespace weir
