#include "sql/planner/planner.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/errors.hpp"
#include "sql/planner/identities.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/write.hpp"
#include "sql/planner/rewrites.hpp"

namespace weir::plan {
namespace {

using Demands = std::unordered_map<PlanPtr, Demand>;

Demands demands_on(const std::vector<PlanPtr>& order, const std::vector<PlanPtr>& roots) {
  Demands demands;
  for (const PlanPtr& root : roots) demands[root].update_before = true;
  for (size_t position = order.size(); position-- > 0;) {
    const PlanPtr& node = order[position];
    const Demand wanted = demands.at(node);
    for (size_t i = 0; i < node->inputs().size(); ++i) {
      Demand& demand = demands[node->input(i)];
      demand.update_before = demand.update_before || node->needs_update_before(i, wanted.update_before);
      demand.time = std::max(demand.time, node->needs_of_time(wanted.time));
    }
  }
  return demands;
}

/// Shows a plan as a tree, in which a shared node is spelt out once.
class Explainer {
public:
  explicit Explainer(const std::vector<PlanPtr>& roots) {
    const std::vector<PlanPtr> order = bottom_up(roots);
    demands_ = demands_on(order, roots);
    for (const PlanPtr& node : order) {
      for (const PlanPtr& input : node->inputs()) ++readers_[input];
    }
    for (const PlanPtr& root : roots) write(root, 0);
  }

  std::string text() && { return std::move(text_); }

private:
  void write(const PlanPtr& node, size_t depth) {
    text_.append(2 * depth, ' ');
    if (readers_[node] > 1) {
      const auto [entry, is_new] = numbers_.try_emplace(node, numbers_.size() + 1);
      text_ += fmt::format("#{} {}", entry->second, is_new ? "" : "again\n");
      if (!is_new) return;
    }
    text_ += printable(node->describe().to_string()) + changes_of(node) + "\n";
    for (const PlanPtr& input : node->inputs()) write(input, depth + 1);
  }

  std::string changes_of(const PlanPtr& node) const {
    if (!node->updates()) return "";
    const ChangeSet changes = demands_.at(node).update_before
                                  ? node->changes()
                                  : node->changes().without(ChangeKind::update_before);
    std::string symbols;
    for (const ChangeKind kind : {ChangeKind::update_before, ChangeKind::update_after, ChangeKind::remove}) {
      if (changes.has(kind)) symbols += fmt::format(" {}", symbol_of(kind));
    }
    return fmt::format(" [+I{}]", symbols);
  }

  Demands demands_;
  std::unordered_map<PlanPtr, int> readers_;
  std::unordered_map<PlanPtr, size_t> numbers_;
  std::string text_;
};

}  // namespace

PlanPtr deliver(PlanPtr query, Sink sink) {
  Write::Target target{.sink = {.accepts = ChangeSet::all(),
                                .parallelism = 1,
                                .write = [sink = std::move(sink)](const WriteRequest&) { return sink; }}};
  return std::make_shared<Write>(std::move(query), std::make_shared<const Write::Target>(std::move(target)),
                                 Origin{"the result", {}});
}

Topology to_topology(std::vector<PlanPtr> sinks, const ExprContext& context,
                     std::optional<TimeToLive> time_to_live) {
  sinks = optimize(std::move(sinks));
  const std::vector<PlanPtr> order = bottom_up(sinks);
  const Demands demands = demands_on(order, sinks);

  Lowering::Job job{{}, &context, time_to_live};
  const Identities identities{order, sinks, context.settings.zone};
  std::unordered_map<PlanPtr, Stream> streams;
  for (const PlanPtr& node : order) {
    std::vector<Stream> inputs;
    for (const PlanPtr& input : node->inputs()) inputs.push_back(streams.at(input));
    Lowering lowering{job, *node, identities.of(node), std::move(inputs), demands.at(node)};
    try {
      streams.emplace(node, node->lower(lowering));
    } catch (Error& error) {
      throw std::move(error).at(node->origin().span);
    }
  }
  return std::move(job.topology);
}

std::string explain(std::vector<PlanPtr> roots) { return Explainer{optimize(std::move(roots))}.text(); }

}  // namespace weir::plan
