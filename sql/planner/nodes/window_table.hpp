#pragma once

#include <optional>
#include <vector>

#include "operators/window/window_spec.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// A window table function: the input's columns, then `window_start`, `window_end` and `window_time`.
class WindowTable final : public Node {
public:
  struct Spec {
    WindowShape shape;
    int time_column;
    /// Of sessions. A group window has none: it takes the keys of its GROUP BY.
    std::optional<std::vector<int>> partition;
  };

  WindowTable(PlanPtr input, Spec spec, Origin origin);

  const Spec& spec() const { return spec_; }
  /// The last three columns.
  Columns bounds() const { return {columns().end() - 3, columns().end()}; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  bool reads_watermark() const override { return true; }
  Stream lower(Lowering& lowering) const override;

private:
  std::vector<int> partition() const { return spec_.partition.value_or(std::vector<int>{}); }

  Spec spec_;
};

/// `window_start`, `window_end` and `window_time`, for windows of `shape` over the column `time`.
Columns window_bounds(const WindowShape& shape, const OutputColumn& time);
bool are_sessions(const Windowing& windowing);

/// Throws if a rewrite has made `time_column` of the node's input a plain timestamp, as a Top-N does.
void check_still_timed(const Node& node, int time_column);

WindowSpec window_spec(const WindowShape& shape, const Windowing& windowing, int time_column,
                       const Lowering& lowering);

}  // namespace weir::plan
