#pragma once

#include <optional>

#include "operators/window/window_shape.hpp"
#include "sql/planner/nodes/aggregate.hpp"

namespace weir::plan {

/// GROUP BY with a window, which emits each group once. Its columns are the keys, the calls, and the three
/// bounds of the window.
class WindowAggregate final : public Node {
public:
  struct Spec {
    Grouping grouping;
    /// Unset if rows come with their windows. The bounds are then among the keys.
    std::optional<WindowShape> shape;
    /// The row's time, or else its `window_end`. Unset if the clock tells the time.
    std::optional<int> time_column;
    Columns bounds;
  };

  WindowAggregate(PlanPtr input, Spec spec, Origin origin);

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  bool reads_watermark() const override { return true; }
  std::optional<Millis> longest_lag(int column) const override;
  Stream lower(Lowering& lowering) const override;

private:
  int grouped_width() const { return width() - static_cast<int>(spec_.bounds.size()); }
  const Windowing& windowing() const { return spec_.bounds.front().window->windowing; }

  Spec spec_;
};

/// A plan with the columns of `Aggregate` that makes use of a window among the keys. Null if there is none.
PlanPtr window_aggregate(const PlanPtr& input, const Grouping& grouping, const Origin& origin);

}  // namespace weir::plan
