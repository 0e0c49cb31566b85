#include "actors/meters.hpp"

#include <algorithm>
#include <chrono>

namespace weir::actors {
namespace {

int64_t steady_half_nanos() {
  return 2 * std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

NodeMetrics::Kind kind_of(const Node& node) {
  if (std::holds_alternative<SourceNode>(node.task)) return NodeMetrics::Kind::source;
  return std::holds_alternative<Sink>(node.task) ? NodeMetrics::Kind::sink : NodeMetrics::Kind::step;
}

}  // namespace

void Stopwatch::set_running(bool running) {
  const int64_t reading = reading_.load(std::memory_order_relaxed);
  if (running == (reading % 2 != 0)) return;
  const int64_t start = steady_half_nanos() + 1;
  reading_.store(running ? reading - start : reading + start, std::memory_order_relaxed);
}

double Stopwatch::seconds() const {
  const int64_t reading = reading_.load(std::memory_order_relaxed);
  return static_cast<double>(reading % 2 != 0 ? reading + steady_half_nanos() : reading) / 2e9;
}

void TaskMeter::set_busy(bool busy) {
  busy_.set_running(busy);
  busy_thread_.store(busy ? std::this_thread::get_id() : std::thread::id{}, std::memory_order_relaxed);
}

void TaskMeter::set_backpressured(bool backpressured) { backpressured_.set_running(backpressured); }

void TaskMeter::replace(TaskMetrics metrics) {
  const std::scoped_lock lock{mutex_};
  metrics_ = std::move(metrics);
  busy_.reset();
  busy_thread_ = std::thread::id{};
  backpressured_.reset();
}

TaskMetrics TaskMeter::read() const {
  const std::scoped_lock lock{mutex_};
  TaskMetrics metrics = metrics_;
  metrics.busy_seconds += busy_.seconds();
  metrics.backpressured_seconds += backpressured_.seconds();
  return metrics;
}

bool TaskMeter::is_busy_on_this_thread() const { return busy_thread_.load() == std::this_thread::get_id(); }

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

bool JobMeter::is_busy_on_this_thread() const {
  return std::ranges::any_of(tasks_, &TaskMeter::is_busy_on_this_thread);
}

}  // namespace weir::actors
