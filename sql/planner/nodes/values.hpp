#pragma once

#include <vector>

#include "sql/planner/node.hpp"

namespace weir::plan {

/// Rows that are written in the query.
class Values final : public Node {
public:
  /// Expressions on no column, of the columns' types.
  using Row = std::vector<ExprPtr>;

  Values(Columns columns, std::vector<Row> rows, bool batch_mode, Origin origin);

  Description describe() const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  Stream lower(Lowering& lowering) const override;

private:
  std::shared_ptr<const std::vector<Row>> rows_;
};

/// What a query without FROM reads: one row of no columns.
PlanPtr single_row(bool batch_mode);

}  // namespace weir::plan
