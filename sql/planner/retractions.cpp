#include "sql/planner/retractions.hpp"

#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/normalize.hpp"

namespace weir::plan {
namespace {

/// `calc` with a unique key of its input after its own columns.
PlanPtr passing_key(const Calc& calc) {
  const PlanPtr& input = calc.input();
  Calc::Spec spec{calc.conditions(), calc.outputs(), {}};
  for (const OutputColumn& column : calc.columns()) spec.names.push_back(column.name);
  for (const int column : input->unique_keys().front()) {
    spec.outputs.push_back(input->ref(column));
    spec.names.push_back(input->column(column).name);
  }
  return std::make_shared<Calc>(input, std::move(spec));
}

/// `node` with a unique key, for which it gains the columns that projections have dropped.
std::optional<Rewritten> with_key(const PlanPtr& node) {
  if (!node->unique_keys().empty()) return Rewritten{node, ColumnMap::identity(node->width())};
  const bool works_by_row = node->as<Calc>() != nullptr || node->retracts_inexactly();
  if (!works_by_row || node->inputs().empty()) return std::nullopt;
  const std::optional<Rewritten> input = with_key(node->input());
  if (!input) return std::nullopt;

  Rewritten wider = node->rebuilt({&*input, 1}, ColumnUse::all(node->width()));
  if (const Calc* calc = wider.node->as<Calc>()) wider.node = passing_key(*calc);
  if (wider.node->unique_keys().empty()) return std::nullopt;
  return wider;
}

/// The columns of `rows` that `map` leads to.
PlanPtr former_columns(const PlanPtr& rows, const ColumnMap& map) {
  return pick(rows, map(column_range(0, map.width())));
}

}  // namespace

PlanPtr with_key_in_reach(const PlanPtr& node) {
  const std::optional<Rewritten> keyed = with_key(node);
  return keyed && keyed->node != node ? former_columns(keyed->node, keyed->map) : node;
}

PlanPtr retracting_by_key(const PlanPtr& node, const Origin& origin) {
  const std::optional<Rewritten> keyed = with_key(node);
  if (!keyed) return node;
  const auto& [rows, map] = *keyed;
  return former_columns(std::make_shared<Normalize>(rows, rows->unique_keys().front(), origin), map);
}

}  // namespace weir::plan
