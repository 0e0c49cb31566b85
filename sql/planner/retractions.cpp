#include "sql/planner/retractions.hpp"

#include <algorithm>

#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/current_watermark.hpp"
#include "sql/planner/nodes/normalize.hpp"
#include "sql/planner/nodes/recall.hpp"
#include "sql/planner/nodes/scan.hpp"

namespace weir::plan {
namespace {

/// `calc` with some columns of its input after its own.
PlanPtr passing(const Calc& calc, std::span<const int> columns) {
  const PlanPtr& input = calc.input();
  Calc::Spec spec{calc.conditions(), calc.outputs(), {}};
  for (const OutputColumn& column : calc.columns()) spec.names.push_back(column.name);
  for (const int column : columns) {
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
  if (const Calc* calc = wider.node->as<Calc>())
    wider.node = passing(*calc, calc->input()->unique_keys().front());
  if (wider.node->unique_keys().empty()) return std::nullopt;
  return wider;
}

/// The columns of `rows` that `map` leads to.
PlanPtr former_columns(const PlanPtr& rows, const ColumnMap& map) {
  return pick(rows, map(column_range(0, map.width())));
}

/// Whether `node` itself gives a retraction another value in `column` than it gave the row.
bool recomputes(const Node& node, int column) {
  if (const auto* calc = node.as<Calc>()) return !calc->outputs()[column]->deterministic();
  if (const auto* scan = node.as<Scan>()) {
    const auto is_metadata = [&](int stored) {
      return std::cmp_greater_equal(stored, scan->table()->physical.size());
    };
    return std::ranges::any_of(columns_used(scan->outputs()[column]), is_metadata);
  }
  return node.as<CurrentWatermark>() != nullptr && column == node.width() - 1;
}

/// Whether what `node` retracts is what its inputs did, worked on row by row. A step that keeps rows or goes
/// by their time decides for itself.
bool hands_on_retractions(const Node& node) {
  return node.as<Normalize>() == nullptr && (node.inputs().size() == 1 || !node.reads_watermark());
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

std::unordered_set<PlanPtr> harmful_recomputations(const std::vector<PlanPtr>& order,
                                                   const std::unordered_map<PlanPtr, ColumnUse>& uses) {
  std::unordered_set<PlanPtr> harmful;
  std::unordered_map<PlanPtr, ColumnUse> needed_exactly;
  for (size_t position = order.size(); position-- > 0;) {
    const PlanPtr& node = order[position];
    const auto needed = needed_exactly.find(node);
    const bool is_needed = needed != needed_exactly.end();
    if (is_needed &&
        std::ranges::any_of(needed->second.columns(), [&](int column) { return recomputes(*node, column); }))
      harmful.insert(node);

    // A repair finds rows by what they were computed from.
    const bool needs_all = node->needs_exact_retractions() || harmful.contains(node);
    if (!needs_all && !(is_needed && hands_on_retractions(*node))) continue;
    const std::vector<ColumnUse> reads = node->reads(needs_all ? uses.at(node) : needed->second);
    for (size_t i = 0; i < reads.size(); ++i) {
      if (node->input(i)->updates())
        needed_exactly.try_emplace(node->input(i), reads[i]).first->second.add(reads[i]);
    }
  }
  return harmful;
}

PlanPtr retracting_exactly(const PlanPtr& node, const ColumnUse& used) {
  if (with_key(node)) return retracting_by_key(node, node->origin());
  // Rows that were computed from the same values can stand for each other.
  std::vector<int> key =
      node->inputs().empty() ? column_range(0, node->width()) : node->reads(used).front().columns();
  PlanPtr rows = node;
  if (const Calc* calc = node->as<Calc>()) {
    rows = passing(*calc, key);
    key = column_range(node->width(), static_cast<int>(key.size()));
  } else {
    std::erase_if(key, [&](int column) { return recomputes(*node, column); });
  }
  return pick(std::make_shared<Recall>(rows, std::move(key), node->origin()), column_range(0, node->width()));
}

}  // namespace weir::plan
