#pragma once

#include <vector>

#include "operators/over/over.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// The calls with one PARTITION BY and ORDER BY: the input's columns, then one per call.
class Over final : public Node {
public:
  struct Spec {
    std::vector<int> partition;
    std::vector<SortColumn> order;
    std::vector<OverCall> calls;
  };

  Over(PlanPtr input, Spec spec, Origin origin);

  const std::vector<int>& partition() const { return spec_.partition; }
  const std::vector<SortColumn>& order() const { return spec_.order; }
  const std::vector<OverCall>& calls() const { return spec_.calls; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  PlanPtr top_rows(int column, RankRange range, const ExprPtr& quota) const override;
  bool reads_watermark() const override { return true; }
  bool needs_exact_retractions() const override { return true; }
  Stream lower(Lowering& lowering) const override;

private:
  /// Of the first column that it is ordered by.
  TimeAttribute time() const;
  std::vector<int> used_calls(const ColumnUse& used) const;
  void check_for_stream() const;
  OperatorFactory make_operator(OverSpec spec) const;

  Spec spec_;
};

/// `ROWS -2 TO 0`
std::string frame_text(const Frame& frame);

}  // namespace weir::plan
