#pragma once

#include <optional>
#include <span>
#include <vector>

#include "expressions/aggregates/aggregator.hpp"
#include "operators/over/over.hpp"

namespace weir {

/// The aggregates of an OVER that share a frame.
struct FramedCalls {
  Frame frame;
  /// The columns of the input that they read. `aggregates` sees only those.
  std::vector<int> columns;
  AggregatorSpec aggregates;
  /// Where each is among the calls of the OVER.
  std::vector<size_t> positions;

  void place(std::vector<Column> results, std::span<std::optional<Column>> all) const;
};

/// Leaves out the calls that are no aggregates.
std::vector<FramedCalls> group_by_frame(const OverSpec& spec);

bool is_positional(const AggregateCall& call);

/// How many rows to compute in one go.
RowIndex rows_at_a_time(const OverSpec& spec, const TaskContext& context);

/// `batch` with more columns, all of which must be set.
Batch with_results(const Batch& batch, std::span<const std::optional<Column>> results);

}  // namespace weir
