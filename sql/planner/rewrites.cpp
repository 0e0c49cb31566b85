#include "sql/planner/rewrites.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/normalize.hpp"
#include "sql/planner/nodes/scan.hpp"

namespace weir::plan {
namespace {

using Roots = std::vector<PlanPtr>;
/// The nodes that more than one other reads. Nothing may be moved into them.
using Shared = std::unordered_set<PlanPtr>;

/// Replaces each node by what `step` makes of it, once its inputs have been replaced.
Roots transform(Roots roots, const std::function<PlanPtr(const PlanPtr&, const Shared&)>& step) {
  const std::vector<PlanPtr> order = bottom_up(roots);
  std::unordered_map<PlanPtr, int> readers;
  for (const PlanPtr& node : order) {
    for (const PlanPtr& input : node->inputs()) ++readers[input];
  }

  Shared shared;
  std::unordered_map<PlanPtr, PlanPtr> replacements;
  for (const PlanPtr& node : order) {
    std::vector<PlanPtr> inputs = node->inputs();
    for (PlanPtr& input : inputs) input = replacements.at(input);
    const PlanPtr& replacement = replacements[node] = step(node->with_inputs(inputs), shared);
    if (readers[node] > 1) shared.insert(replacement);
  }
  for (PlanPtr& root : roots) root = replacements.at(root);
  return roots;
}

Roots share_equal_nodes(Roots roots) {
  std::unordered_multimap<Hash, PlanPtr> known;
  return transform(std::move(roots), [&](const PlanPtr& node, const Shared&) {
    const Description description = node->describe();
    Hash hash = description.hash();
    for (const PlanPtr& input : node->inputs()) hash = hash_combine(hash, std::hash<PlanPtr>{}(input));
    for (auto [entry, end] = known.equal_range(hash); entry != end; ++entry) {
      const PlanPtr& other = entry->second;
      if (other->inputs() == node->inputs() && other->describe() == description &&
          other->origin().time_to_live == node->origin().time_to_live) {
        return other;
      }
    }
    return known.emplace(hash, node)->second;
  });
}

Roots push_filters(Roots roots) {
  return transform(std::move(roots), [](const PlanPtr& node, const Shared& shared) {
    return node->filtered(
        {}, FilterPusher{[&](const Node& below) { return !shared.contains(below.shared_from_this()); }});
  });
}

Roots fuse_calcs(Roots roots) {
  return transform(std::move(roots), [](const PlanPtr& node, const Shared& shared) {
    const Calc* calc = node->as<Calc>();
    if (calc == nullptr) return node;
    const PlanPtr fused = shared.contains(calc->input()) ? nullptr : calc->fused_with_input();
    if (fused != nullptr) calc = fused->as<Calc>();
    return calc->is_identity() ? calc->input() : calc->shared_from_this();
  });
}

Roots drop_unread_watermarks(Roots roots) {
  if (std::ranges::any_of(bottom_up(roots), &Node::reads_watermark)) return roots;
  return transform(std::move(roots), [](const PlanPtr& node, const Shared&) {
    const Scan* scan = node->as<Scan>();
    return scan != nullptr ? scan->without_watermark() : node;
  });
}

/// Just the columns that one reader wants, so that it stores and shuffles no others.
Rewritten narrowed(const Rewritten& input, const ColumnUse& wanted) {
  const std::vector<int> columns = input.map(wanted.columns());
  const bool exact = columns == column_range(0, input.node->width());
  return {exact ? input.node : pick(input.node, columns), ColumnMap::keeping(wanted)};
}

Roots prune_columns(Roots roots) {
  const std::vector<PlanPtr> order = bottom_up(roots);
  const auto uses = uses_of(order, roots);
  std::unordered_map<PlanPtr, Rewritten> pruned;
  for (const PlanPtr& node : order) {
    const std::vector<ColumnUse> reads = node->reads(uses.at(node));
    std::vector<Rewritten> inputs;
    inputs.reserve(reads.size());
    for (size_t i = 0; i < reads.size(); ++i) inputs.push_back(narrowed(pruned.at(node->input(i)), reads[i]));
    pruned.emplace(node, node->rebuilt(inputs, uses.at(node)));
  }
  for (PlanPtr& root : roots) root = pruned.at(root).node;
  return roots;
}

/// Where a key tells which row an inexact retraction means, puts that row in its place.
Roots repair_retractions(Roots roots) {
  return transform(std::move(roots), [](const PlanPtr& node, const Shared&) {
    if (!node->looks_up_retractions()) return node;
    std::vector<PlanPtr> inputs = node->inputs();
    for (PlanPtr& input : inputs) {
      if (input->retracts_inexactly() && !input->unique_keys().empty())
        input = std::make_shared<Normalize>(input, input->unique_keys().front(), node->origin());
    }
    return node->with_inputs(inputs);
  });
}

}  // namespace

std::unordered_map<PlanPtr, ColumnUse> uses_of(const std::vector<PlanPtr>& order,
                                               const std::vector<PlanPtr>& roots) {
  std::unordered_map<PlanPtr, ColumnUse> uses;
  for (const PlanPtr& root : roots) uses.emplace(root, ColumnUse::all(root->width()));
  for (size_t position = order.size(); position-- > 0;) {
    const PlanPtr& node = order[position];
    const std::vector<ColumnUse> reads = node->reads(uses.at(node));
    for (size_t i = 0; i < reads.size(); ++i)
      uses.try_emplace(node->input(i), reads[i]).first->second.add(reads[i]);
  }
  return uses;
}

std::vector<PlanPtr> optimize(std::vector<PlanPtr> roots) {
  // Sharing comes first, so that what is read twice is pruned once, for both readers.
  for (const auto rewrite : {share_equal_nodes, push_filters, fuse_calcs, drop_unread_watermarks,
                             prune_columns, fuse_calcs, repair_retractions, share_equal_nodes}) {
    roots = rewrite(std::move(roots));
  }
  return roots;
}

}  // namespace weir::plan
