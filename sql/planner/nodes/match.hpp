#pragma once

#include <string>
#include <vector>

#include "operators/pattern/match_recognize.hpp"
#include "sql/planner/node.hpp"
#include "state/sort_column.hpp"

namespace weir::plan {

/// MATCH_RECOGNIZE.
class Match final : public Node {
public:
  struct Spec {
    /// Its input types, time column and overflow rule are filled in when it is lowered.
    pattern::MatchSpec match;
    /// Starts with the time, ascending.
    std::vector<SortColumn> order;
    /// One per measure.
    std::vector<std::string> names;
  };

  Match(PlanPtr input, Spec spec, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool reads_watermark() const override { return true; }
  Stream lower(Lowering& lowering) const override;

private:
  TimeAttribute time() const { return input()->column(spec_.order.front().column).time; }
  TimeAttribute attribute_of(const Expr& measure) const;
  Stream sorted(Lowering& lowering) const;

  Spec spec_;
};

}  // namespace weir::plan
