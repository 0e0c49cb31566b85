#pragma once

#include <string>
#include <vector>

#include "sql/planner/expr_tools.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// Filters its input, then computes columns from what is left.
class Calc final : public Node {
public:
  struct Spec {
    Conditions conditions;
    std::vector<ExprPtr> outputs;
    /// Empty, or one per output.
    std::vector<std::string> names;
  };

  Calc(PlanPtr input, Spec spec);

  const Conditions& conditions() const { return conditions_; }
  const std::vector<ExprPtr>& outputs() const { return outputs_; }
  /// The column of the input that `column` copies, if it does.
  std::optional<int> source_of(int column) const;
  /// Whether it does nothing but name its input's columns.
  bool is_identity() const;
  /// One node for this and the `Calc` below it, or null.
  PlanPtr fused_with_input() const;

  Description describe() const override;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const override;
  PlanPtr top_rows(int column, RankRange range, const ExprPtr& quota) const override;
  bool needs_update_before(size_t input, bool wanted) const override;
  bool retracts_inexactly() const override;
  std::optional<Millis> longest_lag(int column) const override;
  Trend trend(int column) const override;
  Stream lower(Lowering& lowering) const override;

private:
  /// `exprs` over this node's output, as expressions over its input. Unset if that would repeat a
  /// computation that is not deterministic, or nest too deeply.
  std::optional<std::vector<ExprPtr>> inlined(std::span<const ExprPtr> exprs) const;
  std::vector<std::string> names() const;
  /// Where the values of each input column are, perhaps in a wider type.
  ColumnMap copies() const;

  Conditions conditions_;
  std::vector<ExprPtr> outputs_;
};

PlanPtr project(PlanPtr input, std::vector<ExprPtr> outputs, std::vector<std::string> names = {});
/// Only `columns`, in that order.
PlanPtr pick(const PlanPtr& input, std::span<const int> columns);
/// `input` itself if there are no conditions.
PlanPtr filter(PlanPtr input, Conditions conditions);

/// Gathers expressions that a step needs as columns of its input.
class ExtraColumns {
public:
  explicit ExtraColumns(PlanPtr input) : input_{std::move(input)} {}

  /// The column of `plan()` that holds `expr`.
  int add(const ExprPtr& expr);
  std::vector<int> add(std::span<const ExprPtr> exprs);
  /// The input's columns, then those that had to be computed.
  PlanPtr plan() const;

private:
  PlanPtr input_;
  ExprList computed_;
};

}  // namespace weir::plan
