#pragma once

#include <vector>

#include "expressions/aggregates/aggregate_call.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// What a node that aggregates computes: the keys, then the calls.
struct Grouping {
  std::vector<int> keys;
  std::vector<AggregateCall> calls;

  int key_count() const { return static_cast<int>(keys.size()); }
  /// The keys and the calls that are among `used` of the output.
  ColumnUse kept(const ColumnUse& used) const;
  /// What those read of an input that is `width` wide.
  ColumnUse reads(const ColumnUse& used, int width) const;
  /// Those, over an input whose columns have moved.
  Grouping pruned(const ColumnUse& used, const ColumnMap& input) const;
  /// None of them is a time attribute or a window bound.
  Columns output_columns(const Columns& input) const;
  void describe(Description& description) const;
  /// Throws if a call cannot follow the changes of `input`.
  void check_for(const Node& input) const;
};

/// GROUP BY, or DISTINCT.
class Aggregate final : public Node {
public:
  Aggregate(PlanPtr input, Grouping grouping, Origin origin);

  const Grouping& grouping() const { return grouping_; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  TimeNeed needs_of_time(TimeNeed) const override { return TimeNeed::none; }
  bool needs_exact_retractions() const override { return true; }
  Trend trend(int column) const override;
  Stream lower(Lowering& lowering) const override;

private:
  Grouping grouping_;
};

/// The node that suits `grouping`.
PlanPtr aggregate(PlanPtr input, Grouping grouping, Origin origin);
PlanPtr distinct(PlanPtr input, Origin origin);

/// For nodes that hold aggregate calls.
void add_reads(ColumnUse& use, const AggregateCall& call);
AggregateCall remapped(AggregateCall call, const ColumnMap& map);
void describe_call(Description& description, const AggregateCall& call);

}  // namespace weir::plan
