#include "sql/session/job_runner.hpp"

#include <utility>

#include "core/errors.hpp"

namespace weir::session {
namespace {

std::string describe(const JobReport::Dropped& dropped) {
  const std::string start = fmt::format("{} dropped {}", dropped.node, dropped.rows);
  const std::string_view rows = dropped.rows == 1 ? "row" : "rows";
  switch (dropped.reason) {
    case DropReason::late:
      return fmt::format("{} late {}; a longer watermark delay would keep more", start, rows);
    case DropReason::unreadable: return fmt::format("{} unreadable {}", start, rows);
    default: return fmt::format("{} {} with NULL in a NOT NULL column", start, rows);
  }
}

}  // namespace

void JobRunner::start(Topology topology, const JobOptions& options) {
  if (!runtime_) runtime_.emplace(options_);
  Job job = runtime_->spawn(std::move(topology), options);
  const std::scoped_lock lock{mutex_};
  if (stopping_) job.stop();
  Running& running = jobs_.emplace_back(Running{std::move(job)});
  running.watcher = std::jthread{[this, &running, options] { watch(running.job, options); }};
}

void JobRunner::watch(const Job& job, const JobOptions& options) {
  try {
    for (const JobReport::Dropped& dropped : job.wait().dropped) options.on_notice(describe(dropped));
  } catch (...) {
    fail(current_error());
  }
}

void JobRunner::wait_for_latest() {
  jobs_.back().watcher.join();
  const std::scoped_lock lock{mutex_};
  jobs_.pop_back();
  if (failure_) throw Error{*failure_};
}

void JobRunner::finish() {
  for (Running& running : jobs_) running.watcher.join();
  const std::scoped_lock lock{mutex_};
  jobs_.clear();
  stopping_ = false;
  if (failure_) throw *std::exchange(failure_, std::nullopt);
}

void JobRunner::stop() {
  const std::scoped_lock lock{mutex_};
  stopping_ = true;
  for (const Running& running : jobs_) running.job.stop();
}

void JobRunner::fail(const Error& error) {
  {
    const std::scoped_lock lock{mutex_};
    if (!failure_) failure_ = error;
  }
  stop();
}

bool JobRunner::stopping() const {
  const std::scoped_lock lock{mutex_};
  return stopping_;
}

}  // namespace weir::session
