#include "sql/planner/node.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/errors.hpp"
#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/nodes/calc.hpp"

namespace weir::plan {
namespace {

/// Plans are walked, and destroyed, by recursion.
constexpr int max_depth = 2000;
/// Joins multiply keys, and a few are all that the rewrites ever need.
constexpr size_t max_unique_keys = 8;

std::vector<UniqueKey> minimal_keys(std::vector<UniqueKey> keys) {
  for (UniqueKey& key : keys) {
    std::ranges::sort(key);
    key.erase(std::ranges::unique(key).begin(), key.end());
  }
  std::ranges::sort(keys, {}, &UniqueKey::size);
  std::vector<UniqueKey> minimal;
  for (UniqueKey& key : keys) {
    const auto implies = [&](const UniqueKey& smaller) { return std::ranges::includes(key, smaller); };
    if (minimal.size() < max_unique_keys && std::ranges::none_of(minimal, implies)) {
      minimal.push_back(std::move(key));
    }
  }
  return minimal;
}

void visit(const PlanPtr& node, std::unordered_set<const Node*>& seen, std::vector<PlanPtr>& order) {
  if (!seen.insert(node.get()).second) return;
  for (const PlanPtr& input : node->inputs()) visit(input, seen, order);
  order.push_back(node);
}

}  // namespace

Node::Node(std::vector<PlanPtr> inputs, Origin origin)
    : inputs_{std::move(inputs)}, origin_{std::move(origin)}, batch_mode_{inputs_.front()->batch_mode_} {
  for (const PlanPtr& input : inputs_) depth_ = std::max(depth_, input->depth_ + 1);
  if (depth_ > max_depth) {
    throw input_error("the query chains more than {} steps", max_depth).at(origin_.span);
  }
}

Node::Node(bool batch_mode, Origin origin) : origin_{std::move(origin)}, batch_mode_{batch_mode} {}

void Node::set_output(Output output) {
  output_ = std::move(output);
  output_.unique_keys = minimal_keys(std::move(output_.unique_keys));
}

std::vector<ExprPtr> Node::refs() const {
  std::vector<ExprPtr> all;
  all.reserve(width());
  for (int index = 0; index < width(); ++index) all.push_back(ref(index));
  return all;
}

std::optional<UniqueKey> Node::key_within(std::span<const int> columns) const {
  std::vector<int> sorted{columns.begin(), columns.end()};
  std::ranges::sort(sorted);
  for (const UniqueKey& key : unique_keys()) {
    if (std::ranges::includes(sorted, key)) return key;
  }
  return std::nullopt;
}

std::vector<ColumnUse> Node::reads(const ColumnUse&) const {
  std::vector<ColumnUse> all;
  all.reserve(inputs_.size());
  for (const PlanPtr& input : inputs_) all.push_back(ColumnUse::all(input->width()));
  return all;
}

PlanPtr Node::with_inputs(const std::vector<PlanPtr>& inputs) const {
  if (inputs == inputs_) return shared_from_this();
  std::vector<Rewritten> same;
  same.reserve(inputs.size());
  for (const PlanPtr& input : inputs) same.push_back({input, ColumnMap::identity(input->width())});
  return rebuilt(same, ColumnUse::all(width())).node;
}

PlanPtr Node::filtered(Conditions conditions, const FilterPusher& pusher) const {
  if (conditions.empty()) return shared_from_this();
  std::vector<int> sources(width());
  for (int index = 0; index < width(); ++index)
    sources[index] = filter_source(index).value_or(ColumnMap::gone);
  const ColumnMap to_input{std::move(sources)};

  Conditions below;
  Conditions above;
  for (ExprPtr& condition : conditions) {
    // A condition on no column would not stop the one row that an aggregate makes of no input.
    const std::vector<int> used = columns_used(condition);
    const bool passes = is_movable(*condition) && !used.empty() &&
                        std::ranges::all_of(used, [&](int index) { return to_input.has(index); });
    passes ? below.push_back(to_input(condition)) : above.push_back(std::move(condition));
  }
  if (below.empty()) return filter(shared_from_this(), std::move(above));
  return filter(with_inputs({pusher.push(input(), std::move(below))}), std::move(above));
}

std::vector<UniqueKey> surviving_keys(std::span<const UniqueKey> keys, const ColumnMap& map) {
  std::vector<UniqueKey> survivors;
  for (const UniqueKey& key : keys) {
    if (std::ranges::all_of(key, [&](int column) { return map.has(column); })) survivors.push_back(map(key));
  }
  return survivors;
}

std::vector<UniqueKey> keys_kept_in_order(std::vector<UniqueKey> keys, std::vector<int> routing) {
  std::ranges::sort(routing);
  std::erase_if(keys, [&](const UniqueKey& key) { return !std::ranges::includes(key, routing); });
  return keys;
}

std::vector<PlanPtr> bottom_up(std::span<const PlanPtr> roots) {
  std::unordered_set<const Node*> seen;
  std::vector<PlanPtr> order;
  for (const PlanPtr& root : roots) visit(root, seen, order);
  return order;
}

}  // namespace weir::plan
