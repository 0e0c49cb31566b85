#include "web/prometheus.hpp"

#include <map>

#include "core/errors.hpp"
#include "web/vocabulary.hpp"

namespace weir::web {
namespace {

/// `,name="value"`. Control characters are spelt out first, which leaves only these two to escape.
std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format(",{}=\"", name);
  for (const char byte : printable(value)) {
    if (byte == '"' || byte == '\\') text += '\\';
    text += byte;
  }
  return text + '"';
}

double seconds_of(Millis millis) { return static_cast<double>(millis) / 1000; }

/// Takes samples in any order, for the format wants those of one metric together.
class Exposition {
public:
  /// A counter's name ends in `_total`. Each of the `labels` starts with a comma.
  template <class Number>
  void add(std::string_view name, std::string_view help, std::string_view labels, Number value) {
    std::string& text = metrics_[name];
    if (text.empty()) {
      text = fmt::format("# HELP weir_{0} {1}\n# TYPE weir_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
    }
    text += fmt::format("weir_{}{{{}}} {}\n", name, labels.substr(1), value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, text] : metrics_) all += text;
    return all;
  }

private:
  std::map<std::string_view, std::string> metrics_;
};

void add_split(Exposition& out, const std::string& task, const SplitMetrics& split) {
  const std::string labels = task + label("split", split.name);
  out.add("split_idle", "Whether a split has stopped holding the watermark back.", labels,
          split.idle ? 1 : 0);
  if (const auto watermark = finite(split.watermark))
    out.add("split_watermark_seconds", "A split's event time, since 1970.", labels, seconds_of(*watermark));
}

void add_task(Exposition& out, const std::string& labels, const TaskMetrics& task) {
  out.add("rows_in_total", "Rows taken.", labels, task.rows_in);
  out.add("rows_out_total", "Rows sent on.", labels, task.rows_out);
  for (size_t reason = 0; reason < drop_reason_count; ++reason)
    out.add("rows_dropped_total", "Rows left out.", labels + label("reason", drop_reasons[reason]),
            task.rows_dropped[reason]);
  out.add("busy_seconds_total", "Time spent working.", labels, task.busy_seconds);
  out.add("backpressured_seconds_total", "Time that output waited for a receiver.", labels,
          task.backpressured_seconds);
  out.add("state_entries", "Keys in state.", labels, task.state_entries);
  out.add("state_bytes", "Memory that state takes, estimated.", labels, task.state_bytes);
  if (const auto watermark = finite(task.watermark))
    out.add("watermark_seconds", "Event time, since 1970.", labels, seconds_of(*watermark));
  if (task.splits_found == 0) return;
  out.add("splits_found_total", "Splits given to a reader.", labels, task.splits_found);
  out.add("splits_finished_total", "Splits read to their end.", labels, task.splits_finished);
  for (const SplitMetrics& split : task.slowest_splits) add_split(out, labels, split);
}

void add_checkpoints(Exposition& out, const std::string& labels, const CheckpointMetrics& checkpoints) {
  out.add("checkpoints_total", "Checkpoints stored.", labels, checkpoints.completed);
  if (checkpoints.completed == 0) return;
  out.add("last_checkpoint_time_seconds", "When the last was stored, since 1970.", labels,
          seconds_of(checkpoints.completed_at));
  out.add("last_checkpoint_duration_seconds", "How long the last took.", labels,
          seconds_of(checkpoints.duration));
  out.add("last_checkpoint_bytes", "The state in the last.", labels, checkpoints.state_bytes);
}

void add_job(Exposition& out, const std::string& labels, const JobMetrics& job) {
  out.add("job_uptime_seconds", "Time since the job started or restarted.", labels, job.seconds);
  if (job.checkpoints) add_checkpoints(out, labels, *job.checkpoints);
  for (NodeId id = 0; id < job.nodes.size(); ++id) {
    const NodeMetrics& node = job.nodes[id];
    const std::string step = labels + label("step", std::to_string(id)) + label("step_name", node.name);
    for (size_t partition = 0; partition < node.partitions.size(); ++partition)
      add_task(out, step + label("partition", std::to_string(partition)), node.partitions[partition]);
  }
}

}  // namespace

std::string prometheus_text(std::span<const JobInfo> jobs) {
  Exposition out;
  for (const JobInfo& job : jobs) {
    const std::string labels = label("job_id", job.id) + label("job_name", job.name);
    out.add("job_status", "1, with the status as a label.", labels + label("status", name_of(job.status)), 1);
    if (job.status == JobStatus::running) add_job(out, labels, job.control->metrics());
  }
  return out.text();
}

}  // namespace weir::web
