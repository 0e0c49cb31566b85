#include "web/jobs_json.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/wording.hpp"
#include "web/vocabulary.hpp"

namespace weir::web {
namespace {

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, printable(text));
  return json;
}

std::string json_number(std::optional<Millis> millis) { return millis ? std::to_string(*millis) : "null"; }

template <class Items, class Spell>
std::string json_array(const Items& items, Spell spell) {
  return "[" + joined(items, ",", spell) + "]";
}

std::string input_json(const Input& input) {
  constexpr std::array rules{"", "by key", "to one", "to all"};
  return fmt::format(R"({{"from":{},"routing":"{}"}})", input.from,
                     rules[static_cast<size_t>(input.routing.rule)]);
}

std::string split_json(const SplitMetrics& split, Millis now) {
  return fmt::format(R"({{"name":{},"watermark":{},"silent":{},"idle":{}}})", json_string(split.name),
                     json_number(finite(split.watermark)), now - split.silent_since.value_or(now),
                     split.idle);
}

std::string dropped_json(const TaskMetrics& task) {
  std::string json;
  for (size_t reason = 0; reason < drop_reason_count; ++reason)
    json +=
        fmt::format(R"({}"{}":{})", reason == 0 ? '{' : ',', drop_reasons[reason], task.rows_dropped[reason]);
  return json + '}';
}

std::string node_json(const NodeMetrics& node, Millis now) {
  const auto of_partitions = [&](double TaskMetrics::* seconds) {
    return json_array(node.partitions,
                      [&](const TaskMetrics& task) { return fmt::format("{:.4f}", task.*seconds); });
  };
  const TaskMetrics total = node.total();
  const bool is_sink = node.kind == NodeMetrics::Kind::sink;
  return fmt::format(
      R"({{"name":{},"is_sink":{},"inputs":{},"rows":{},"dropped":{},"busy":{},"backpressured":{},)"
      R"("state_entries":{},"state_bytes":{},"watermark":{},"splits":{},"ended":{},"waits_for_time":{}}})",
      json_string(node.name), is_sink, json_array(node.inputs, input_json),
      is_sink ? total.rows_in : total.rows_out, dropped_json(total),
      of_partitions(&TaskMetrics::busy_seconds), of_partitions(&TaskMetrics::backpressured_seconds),
      total.state_entries, total.state_bytes, json_number(finite(total.watermark)),
      json_array(total.slowest_splits, [&](const SplitMetrics& split) { return split_json(split, now); }),
      total.ended, node.waits_for_watermark);
}

std::string checkpoints_json(const std::optional<CheckpointMetrics>& checkpoints, Millis now) {
  if (!checkpoints) return "null";
  const Millis age = checkpoints->completed == 0 ? 0 : now - checkpoints->completed_at;
  return fmt::format(R"({{"completed":{},"age":{},"duration":{},"bytes":{}}})", checkpoints->completed, age,
                     checkpoints->duration, checkpoints->state_bytes);
}

// The error is left out: it may quote the script or its data, and the page asks for no password.
std::string job_json(const JobInfo& job, Millis now) {
  const JobMetrics metrics = job.control->metrics();
  return fmt::format(
      R"({{"id":{},"name":{},"status":"{}","seconds":{:.4f},"checkpoints":{},"nodes":{}}})",
      json_string(job.id), json_string(job.name), name_of(job.status), metrics.seconds,
      checkpoints_json(metrics.checkpoints, now),
      json_array(metrics.nodes, [&](const NodeMetrics& node) { return node_json(node, now); }));
}

}  // namespace

std::string jobs_json(std::span<const JobInfo> jobs, Millis now) {
  constexpr ptrdiff_t most_ended = 5;
  std::vector<JobInfo> shown{jobs.rbegin(), jobs.rend()};
  const auto ended = std::ranges::stable_partition(shown, [](const JobInfo& job) {
    return job.status == JobStatus::running || job.status == JobStatus::restarting;
  });
  shown.erase(std::ranges::next(ended.begin(), most_ended, ended.end()), ended.end());
  return json_array(shown, [&](const JobInfo& job) { return job_json(job, now); });
}

}  // namespace weir::web
