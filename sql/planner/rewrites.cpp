#include "sql/planner/rewrites.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/rank.hpp"
#include "sql/planner/nodes/scan.hpp"
#include "sql/planner/nodes/write.hpp"
#include "sql/planner/retractions.hpp"

namespace weir::plan {
namespace {

using Roots = std::vector<PlanPtr>;
/// The nodes that more than one other reads. Nothing may be moved into them.
using Shared = std::unordered_set<PlanPtr>;

/// Replaces each node by what `step` makes of it and of the replacements of its inputs.
Roots replace_nodes(Roots roots, const std::function<PlanPtr(const PlanPtr&, std::vector<PlanPtr>)>& step) {
  std::unordered_map<PlanPtr, PlanPtr> replacements;
  for (const PlanPtr& node : bottom_up(roots)) {
    std::vector<PlanPtr> inputs = node->inputs();
    for (PlanPtr& input : inputs) input = replacements.at(input);
    replacements.emplace(node, step(node, std::move(inputs)));
  }
  for (PlanPtr& root : roots) root = replacements.at(root);
  return roots;
}

/// Replaces each node by what `step` makes of it, once its inputs have been replaced.
Roots transform(Roots roots, const std::function<PlanPtr(const PlanPtr&, const Shared&)>& step) {
  std::unordered_map<PlanPtr, int> readers;
  for (const PlanPtr& node : bottom_up(roots)) {
    for (const PlanPtr& input : node->inputs()) ++readers[input];
  }

  Shared shared;
  return replace_nodes(std::move(roots), [&](const PlanPtr& node, const std::vector<PlanPtr>& inputs) {
    PlanPtr replacement = step(node->with_inputs(inputs), shared);
    if (readers[node] > 1) shared.insert(replacement);
    return replacement;
  });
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

/// A filter still makes a Top-N of the ROW_NUMBER that it bounds, but enters no node.
Roots find_top_rows(Roots roots) {
  return transform(std::move(roots), [](const PlanPtr& node, const Shared&) {
    return node->as<Calc>() != nullptr ? node->filtered({}, FilterPusher{[](const Node&) { return false; }})
                                       : node;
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

/// What becomes of each node when the columns that nothing reads are left out.
std::unordered_map<PlanPtr, Rewritten> pruned_nodes(const Roots& roots) {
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
  return pruned;
}

Roots prune_columns(Roots roots) {
  const auto pruned = pruned_nodes(roots);
  for (PlanPtr& root : roots) root = pruned.at(root).node;
  return roots;
}

/// Where a key tells a join or a rank which row an inexact retraction means, puts that row in its place.
Roots repair_at_readers(Roots roots) {
  roots = transform(std::move(roots), [](const PlanPtr& node, const Shared&) {
    return node->retracts_inexactly() ? with_key_in_reach(node) : node;
  });
  const auto pruned = pruned_nodes(roots);
  return replace_nodes(std::move(roots), [&](const PlanPtr& node, std::vector<PlanPtr> inputs) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (node->looks_up_retractions() && pruned.at(node->input(i)).node->retracts_inexactly())
        inputs[i] = retracting_by_key(inputs[i], node->origin());
    }
    return node->with_inputs(inputs);
  });
}

/// The last resort, since it changes the retractions of every reader.
Roots repair_at_origins(Roots roots) {
  const std::vector<PlanPtr> order = bottom_up(roots);
  const auto uses = uses_of(order, roots);
  const auto harmful = harmful_recomputations(order, uses);
  return replace_nodes(std::move(roots), [&](const PlanPtr& node, const std::vector<PlanPtr>& inputs) {
    const PlanPtr same = node->with_inputs(inputs);
    return harmful.contains(node) ? retracting_exactly(same, uses.at(node)) : same;
  });
}

Roots as_in_version_1(Roots roots) {
  return transform(std::move(roots), [](const PlanPtr& node, const Shared&) -> PlanPtr {
    if (const auto* write = node->as<Write>()) {
      auto target = std::make_shared<Write::Target>(write->target());
      target->deletes_moved_rows = false;
      return std::make_shared<Write>(node->input(), std::move(target), node->origin());
    }
    if (const auto* rank = node->as<Rank>()) {
      Rank::Spec spec = rank->spec();
      spec.frees_passing_windows = false;
      return std::make_shared<Rank>(node->input(), std::move(spec), node->origin());
    }
    return node;
  });
}

/// This must come before pruning, which would drop a key that the query does not read, but heeds only columns
/// that pruning leaves.
Roots repair_retractions(Roots roots, int version) {
  if (version == 1) roots = as_in_version_1(std::move(roots));
  if (std::ranges::none_of(bottom_up(roots), &Node::retracts_inexactly)) return roots;
  roots = repair_at_readers(std::move(roots));
  return version == 1 ? roots : repair_at_origins(std::move(roots));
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

std::vector<PlanPtr> rewrite(std::vector<PlanPtr> roots, const PlanOptions& options) {
  if (!options.optimizes) return repair_retractions(find_top_rows(std::move(roots)), options.version);
  // Sharing comes first, so that what is read twice is pruned once, for both readers.
  for (const auto step : {share_equal_nodes, push_filters, fuse_calcs, drop_unread_watermarks})
    roots = step(std::move(roots));
  roots = repair_retractions(std::move(roots), options.version);
  for (const auto step : {prune_columns, fuse_calcs, share_equal_nodes}) roots = step(std::move(roots));
  return roots;
}

}  // namespace weir::plan
