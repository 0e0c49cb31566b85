#include "sql/planner/explain.hpp"

#include <numeric>

#include "core/errors.hpp"
#include "core/quantity_text.hpp"
#include "core/wording.hpp"

namespace weir::plan {
namespace {

std::string changes_text(const Node& node, Demand demand) {
  if (node.width() == 0 && !node.updates()) return "";
  const ChangeSet changes =
      demand.update_before ? node.changes() : node.changes().without(ChangeKind::update_before);
  std::string symbols;
  for (const ChangeKind kind : {ChangeKind::update_before, ChangeKind::update_after, ChangeKind::remove}) {
    if (changes.has(kind)) symbols += fmt::format(" {}", symbol_of(kind));
  }
  return fmt::format(" [+I{}]", symbols);
}

std::string key_text(const Node& node, const UniqueKey& key) {
  if (key.empty()) return "at most one row";
  return "unique key: " + joined(key, ", ", [&](int column) { return node.column(column).name; });
}

std::string bound_text(const Retention& kept, bool batch_mode) {
  if (kept.bound == Retention::Bound::size) return "";
  if (batch_mode) return ", until the input ends";
  if (kept.bound == Retention::Bound::time) return ", until their time has passed";
  if (kept.bound == Retention::Bound::none || !kept.time_to_live)
    return kept.input_ends ? ", until the input ends" : "; GROWS FOR EVER";
  const double seconds = static_cast<double>(kept.time_to_live->least) / 1000;
  return fmt::format(", for {} after the last write", duration_text(seconds));
}

std::string measures_text(const LoweredStep& step, const JobMetrics& metrics) {
  NodeMetrics all;
  for (const NodeId node : step.nodes) all.partitions.push_back(metrics.nodes[node].total());
  const TaskMetrics sum = all.total();
  const TaskMetrics& last = all.partitions.back();
  const bool is_sink = metrics.nodes[step.nodes.back()].kind == NodeMetrics::Kind::sink;
  std::string text = fmt::format("ran: {} in {}", counted(is_sink ? last.rows_in : last.rows_out, "row"),
                                 duration_text(sum.busy_seconds));
  if (!step.kept.empty()) text += ", with state of " + size_text(sum.peak_state_bytes);
  const uint64_t dropped = std::reduce(sum.rows_dropped.begin(), sum.rows_dropped.end());
  if (dropped > 0) text += "; dropped " + counted(dropped, "row");
  return text;
}

/// A shared node is spelt out once.
class Explainer {
public:
  Explainer(const LoweredPlan& plan, const JobMetrics* metrics) : plan_{plan}, metrics_{metrics} {
    for (const auto& [node, step] : plan.steps) {
      for (const PlanPtr& input : node->inputs()) ++readers_[input];
    }
    for (const PlanPtr& root : plan.roots) write(root, "");
  }

  std::string text() && { return std::move(text_); }

private:
  /// The first line has been begun. The others begin with `margin`.
  void write(const PlanPtr& node, const std::string& margin) {
    if (readers_[node] > 1) {
      const auto [entry, is_new] = numbers_.try_emplace(node, numbers_.size() + 1);
      text_ += fmt::format("#{} {}", entry->second, is_new ? "" : "again\n");
      if (!is_new) return;
    }
    const LoweredStep& step = plan_.steps.at(node);
    const std::vector<PlanPtr>& inputs = node->inputs();
    text_ += printable(node->describe().to_string()) + changes_text(*node, step.demand) + "\n";
    for (const std::string& note : notes_on(*node, step))
      text_ += margin + (inputs.empty() ? "     " : "│    ") + printable(note) + "\n";
    for (const PlanPtr& input : inputs) {
      const bool is_last = &input == &inputs.back();
      text_ += margin + (is_last ? "└─ " : "├─ ");
      write(input, margin + (is_last ? "   " : "│  "));
    }
  }

  std::vector<std::string> notes_on(const Node& node, const LoweredStep& step) const {
    std::vector<std::string> notes;
    if (!node.unique_keys().empty()) notes.push_back(key_text(node, node.unique_keys().front()));
    for (const Retention& kept : step.kept)
      notes.push_back(fmt::format("state: {}{}", kept.what, bound_text(kept, node.batch_mode())));
    if (metrics_ != nullptr && !step.nodes.empty()) notes.push_back(measures_text(step, *metrics_));
    return notes;
  }

  const LoweredPlan& plan_;
  const JobMetrics* metrics_;
  std::unordered_map<PlanPtr, int> readers_;
  std::unordered_map<PlanPtr, size_t> numbers_;
  std::string text_;
};

}  // namespace

std::string explain(const LoweredPlan& plan, const JobMetrics* metrics) {
  std::string text = Explainer{plan, metrics}.text();
  if (metrics != nullptr) text += fmt::format("\nThe job ran for {}.\n", duration_text(metrics->seconds));
  return text;
}

}  // namespace weir::plan
