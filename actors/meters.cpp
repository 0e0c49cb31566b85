#include "actors/meters.hpp"

namespace weir::actors {
namespace {

using std::chrono::steady_clock;

NodeMetrics::Kind kind_of(const Node& node) {
  if (std::holds_alternative<SourceNode>(node.task)) return NodeMetrics::Kind::source;
  return std::holds_alternative<Sink>(node.task) ? NodeMetrics::Kind::sink : NodeMetrics::Kind::step;
}

}  // namespace

void Stopwatch::set_running(bool running) {
  if (running == running_since_.has_value()) return;
  const auto now = steady_clock::now();
  if (running_since_) ended_stretches_ += now - *running_since_;
  running_since_ = running ? std::optional{now} : std::nullopt;
}

double Stopwatch::seconds() const {
  const auto under_way = running_since_ ? steady_clock::now() - *running_since_ : steady_clock::duration{};
  return std::chrono::duration<double>{ended_stretches_ + under_way}.count();
}

void TaskMeter::set_busy(bool busy) {
  const std::scoped_lock lock{mutex_};
  busy_.set_running(busy);
}

void TaskMeter::set_backpressured(bool backpressured) {
  const std::scoped_lock lock{mutex_};
  backpressured_.set_running(backpressured);
}

void TaskMeter::replace(TaskMetrics metrics) {
  const std::scoped_lock lock{mutex_};
  metrics_ = std::move(metrics);
  busy_ = {};
  backpressured_ = {};
}

TaskMetrics TaskMeter::read() const {
  const std::scoped_lock lock{mutex_};
  TaskMetrics metrics = metrics_;
  metrics.busy_seconds += busy_.seconds();
  metrics.backpressured_seconds += backpressured_.seconds();
  return metrics;
}

JobMeter::JobMeter(const Topology& topology, bool stores_checkpoints) {
  for (const Node& node : topology.nodes()) {
    const auto* step = std::get_if<OperatorNode>(&node.task);
    metrics_.nodes.push_back({node.name, kind_of(node), node.inputs,
                              std::vector<TaskMetrics>(node.parallelism),
                              step != nullptr && step->waits_for_watermark});
    for (int partition = 0; partition < node.parallelism; ++partition) tasks_.emplace_back();
  }
  if (stores_checkpoints) metrics_.checkpoints.emplace();
  running_.set_running(true);
}

void JobMeter::count_checkpoint(Millis started_at, Millis completed_at, uint64_t state_bytes) {
  const std::scoped_lock lock{mutex_};
  const uint64_t before = metrics_.checkpoints.value_or(CheckpointMetrics{}).completed;
  metrics_.checkpoints = {before + 1, completed_at, completed_at - started_at, state_bytes};
}

void JobMeter::finish() {
  const std::scoped_lock lock{mutex_};
  running_.set_running(false);
}

JobMetrics JobMeter::read() const {
  const std::scoped_lock lock{mutex_};
  JobMetrics metrics = metrics_;
  metrics.seconds = running_.seconds();
  auto task = tasks_.begin();
  for (NodeMetrics& node : metrics.nodes) {
    for (TaskMetrics& partition : node.partitions) partition = (task++)->read();
  }
  return metrics;
}

}  // namespace weir::actors
