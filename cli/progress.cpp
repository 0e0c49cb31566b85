#include "cli/progress.hpp"

#include "cli/jobs.hpp"
#include "cli/text.hpp"
#include "core/errors.hpp"

namespace weir::cli {
namespace {

constexpr double long_job_seconds = 1;
constexpr std::chrono::milliseconds update_interval{200};

struct Totals {
  explicit Totals(const JobMetrics& metrics) : seconds{metrics.seconds} {
    for (const NodeMetrics& node : metrics.nodes) {
      const TaskMetrics total = node.total();
      if (node.kind == NodeMetrics::Kind::sink) written += total.rows_in;
      if (node.kind != NodeMetrics::Kind::source) continue;
      read += total.rows_out;
      splits += total.splits_found;
      finished_splits += total.splits_finished;
    }
  }

  std::string text() const {
    return fmt::format("{} read, {} written, {} rows/s", counted_in_groups(read, "row"), in_groups(written),
                       in_groups(static_cast<uint64_t>(static_cast<double>(read) / seconds)));
  }

  double seconds;
  uint64_t read = 0;
  uint64_t written = 0;
  uint64_t splits = 0;
  uint64_t finished_splits = 0;
};

std::string progress_line(const Totals& totals) {
  const std::string splits =
      totals.splits > 1 ? fmt::format(", {} of {} splits", totals.finished_splits, totals.splits) : "";
  return fmt::format("running for {:.0f} s: {}{}", totals.seconds, totals.text(), splits);
}

}  // namespace

Progress::Progress(const Session& session, Console& console, SessionListener& listener)
    : session_{session}, console_{console}, listener_{listener} {
  for (const JobInfo& job : session.jobs()) ended_.insert(job.id);
  watcher_ = std::jthread{[this](const std::stop_token& finished) { watch(finished); }};
}

Progress::~Progress() {
  watcher_.request_stop();
  watcher_.join();
  update();
}

// The summary of the job before must not land in the middle of this result.
void Progress::on_result(const ResultHeader& header) {
  {
    const std::scoped_lock lock{mutex_};
    update();
  }
  listener_.on_result(header);
}

void Progress::watch(const std::stop_token& finished) {
  std::unique_lock lock{mutex_};
  while (!pause_.wait_for(lock, finished, update_interval, [&] { return finished.stop_requested(); }))
    update();
}

void Progress::update() {
  std::string status;
  for (const JobInfo& job : session_.jobs()) {
    if (!job.bounded || ended_.contains(job.id)) continue;
    if (has_ended(job)) ended_.insert(job.id);
    const Totals totals{job.control->metrics()};
    if (totals.seconds < long_job_seconds) continue;
    if (!has_ended(job)) status = progress_line(totals);
    if (job.status == JobStatus::finished)
      console_.write(stderr, fmt::format("finished in {:.1f} s: {}\n", totals.seconds, totals.text()));
  }
  console_.show_status(status);
}

}  // namespace weir::cli
