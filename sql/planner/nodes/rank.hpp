#pragma once

#include <vector>

#include "operators/rank/rank.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// Top-N, deduplication and their window forms; also ORDER BY with LIMIT.
class Rank final : public Node {
public:
  struct Spec {
    std::vector<int> partition;
    std::vector<SortColumn> order;
    RankRange range;
    /// Adds the ROW_NUMBER after the input's columns.
    bool emit_rank = false;
    /// See `RankSpec`.
    std::optional<int> quota_column;
    /// Whether it stands for ORDER BY with LIMIT, which never deduplicates by event time.
    bool is_limit = false;
    /// Not in plans of version 1.
    bool frees_passing_windows = true;
  };

  Rank(PlanPtr input, Spec spec, Origin origin);

  const Spec& spec() const { return spec_; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  std::optional<int> filter_source(int column) const override;
  bool reads_watermark() const override;
  bool looks_up_retractions() const override { return true; }
  TimeNeed needs_of_time(TimeNeed wanted) const override;
  Stream lower(Lowering& lowering) const override;

private:
  /// What the order is, if it is nothing but a time attribute.
  TimeAttribute time_order() const;
  bool deduplicates() const;
  /// Whether a key's first row is final, so that nothing is ever retracted.
  bool keeps_first_row() const;
  /// The same, by processing time within a window of it, whose keys can be forgotten.
  bool keeps_first_of_passing_window() const;
  /// The window that each partition lies in, if it goes by that kind of `time`.
  std::optional<WindowColumns> window(TimeAttribute time = TimeAttribute::event) const;
  RankSpec operator_spec() const;
  Columns output_columns() const;
  ChangeSet output_changes() const;
  std::vector<UniqueKey> output_keys() const;
  Stream lower_first_row(Lowering& lowering) const;

  Spec spec_;
};

}  // namespace weir::plan
