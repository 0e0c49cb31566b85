#pragma once

#include <vector>

#include "expressions/aggregates/aggregator.hpp"
#include "expressions/evaluator.hpp"
#include "operators/pattern/row_log.hpp"
#include "state/keyed_state.hpp"

namespace weir::pattern {

/// Computes one aggregate over many ranges of rows. It holds nothing between one `take` and the next `add`.
class SummaryCollector {
public:
  /// `spec` must outlive the collector.
  SummaryCollector(const Summary& summary, const MatchSpec& spec);

  VariableRef variable() const { return variable_; }
  void add(const RowLog& log, RowRange rows);
  /// One value for each range.
  Column take();

private:
  void accumulate();

  VariableRef variable_;
  std::span<const Type> input_;
  Evaluator arguments_;
  EntryLayout layout_;
  Aggregator aggregator_;
  KeyedState scratch_{layout_};
  /// The first `ranges_` are in use.
  std::vector<Entry> totals_;
  size_t ranges_ = 0;
  PackedRows rows_;
  Steps steps_;
};

}  // namespace weir::pattern
