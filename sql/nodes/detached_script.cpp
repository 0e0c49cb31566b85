#include "sql/nodes/detached_script.hpp"

#include "core/errors.hpp"
#include "sql/session/job_statements.hpp"
#include "sql/session/workspace.hpp"

namespace weir::session {
namespace {

/// What is left of a job once its session has gone.
class EndedJob final : public JobControl {
public:
  explicit EndedJob(const JobInfo& job)
      : metrics_{job.control->metrics()},
        error_{job.error},
        report_{job.error ? JobReport{} : job.control->wait()} {}

  void stop() override {}
  void drain() override {}
  void cancel() override {}
  void checkpoint() override {}
  JobReport wait() override { return error_ ? throw Error{*error_} : report_; }
  bool has_ended() const override { return true; }
  bool waits_for_this_thread() const override { return false; }
  JobMetrics metrics() const override { return metrics_; }

private:
  JobMetrics metrics_;
  std::optional<Error> error_;
  JobReport report_;
};

}  // namespace

DetachedScript::DetachedScript(std::shared_ptr<Session> session, const Submission& submission, Notify notify)
    : notify_{std::move(notify)}, session_{std::move(session)} {
  Workspace& workspace = Workspace::of(*session_);
  workspace.with_state([&](State& state) { submission.state.restore(state); });
  workspace.on_notice(notify_);
  if (submission.fresh) workspace.discard_checkpoints();
  workspace.jobs().on_start([this](const JobInfo& job) {
    notify_(fmt::format("job {} has started: {}", job.id, printable(job.name)));
    const std::scoped_lock lock{mutex_};
    has_started_ = true;
    changed_.notify_all();
  });
  thread_ =
      std::jthread{&DetachedScript::run, this, submission.script.to_script(), submission.is_whole_script};
}

void DetachedScript::await_start() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return has_started_ || !session_; });
  if (!has_started_ && error_) throw Error{*error_};
}

void DetachedScript::await_early_failure() {
  constexpr std::chrono::seconds patience{1};
  std::unique_lock lock{mutex_};
  changed_.wait_for(lock, patience, [this] { return !session_; });
  if (error_) throw Error{*error_};
}

std::vector<JobInfo> DetachedScript::jobs() const {
  if (const std::shared_ptr<Session> running = session()) return running->jobs();
  return ended_jobs_;
}

bool DetachedScript::has_ended() const { return session() == nullptr; }

void DetachedScript::stop() {
  const std::shared_ptr<Session> running = session();
  if (!running) return;
  running->stop();
  for (const JobInfo& job : running->jobs()) job.control->stop();
}

// The statements after a job that ends by itself count on all of its output.
std::optional<std::string> DetachedScript::stop(const JobInfo& job, const StopRequest& request) {
  const std::shared_ptr<Session> running = session();
  if (!running) throw has_ended_already(job);
  const std::shared_ptr<SupervisedJob> found = stoppable_job(Workspace::of(*running).jobs(), request);
  if (!found) throw has_ended_already(job);
  if (job.bounded && request.with_drain)
    throw input_error("job '{}' is detached and ends by itself, so it cannot be drained", job.id);
  if (job.bounded) running->stop();
  request.with_drain ? found->drain() : found->stop();
  found->wait();
  return found->checkpoint_folder();
}

void DetachedScript::run(Script script, bool is_whole_script) {
  const std::shared_ptr<Session> running = session();
  std::optional<Error> error;
  try {
    if (is_whole_script) {
      running->run(std::move(script), *this);
    } else {
      running->execute(std::move(script), *this);
    }
  } catch (...) {
    error = current_error();
    notify_(error->report());
  }
  for (const auto& job : Workspace::of(*running).jobs().all()) job->wait_for_end();

  std::vector<JobInfo> ended = running->jobs();
  for (JobInfo& job : ended) {
    job.control = std::make_shared<EndedJob>(job);
    if (!error) error = job.error;
    notify_(fmt::format("job {} has ended: {}", job.id, name_of(job.status)));
  }
  const std::scoped_lock lock{mutex_};
  error_ = std::move(error);
  ended_jobs_ = std::move(ended);
  session_.reset();
  changed_.notify_all();
}

std::shared_ptr<Session> DetachedScript::session() const {
  const std::scoped_lock lock{mutex_};
  return session_;
}

}  // namespace weir::session
