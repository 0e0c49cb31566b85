#pragma once

#include <optional>
#include <vector>

#include "sql/planner/node.hpp"
#include "state/sort_column.hpp"

namespace weir::plan {

/// ORDER BY, OFFSET and LIMIT.
struct Ordering {
  std::vector<SortColumn> keys;
  int64_t offset = 0;
  std::optional<int64_t> limit;

  /// The positions of the rows that are kept.
  RankRange range() const;
};

/// Puts all rows in order, and then counts them off.
class Sort final : public Node {
public:
  Sort(PlanPtr input, Ordering ordering, Origin origin);

  const Ordering& ordering() const { return ordering_; }

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool reads_watermark() const override { return true; }
  Stream lower(Lowering& lowering) const override;

private:
  Stream sorted(Lowering& lowering) const;

  Ordering ordering_;
};

/// The node that suits `ordering`: a `Rank` where that need not keep every row.
PlanPtr sort(PlanPtr input, Ordering ordering, Origin origin);

/// For nodes that hold an order.
void add_reads(ColumnUse& use, std::span<const SortColumn> order);
std::vector<SortColumn> remapped(std::vector<SortColumn> order, const ColumnMap& map);
void describe_order(Description& description, std::span<const SortColumn> order);

}  // namespace weir::plan
