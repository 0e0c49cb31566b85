#include "sql/session/script_runner.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/line_number.hpp"
#include "sql/nodes/detach.hpp"
#include "sql/nodes/replanning.hpp"
#include "sql/parser/parser.hpp"
#include "sql/session/job_statements.hpp"

namespace weir::session {
namespace {

/// Points an error of `step` at the statement.
template <class Step>
auto at_statement(const Span& statement, Step step) {
  try {
    return step();
  } catch (...) {
    throw current_error().at(statement);
  }
}

}  // namespace

std::shared_ptr<const Script> share(Script script) {
  if (script.text.size() > Session::max_script_size) {
    throw input_error("{} is larger than {} MiB", script.name, Session::max_script_size >> 20U);
  }
  return std::make_shared<const Script>(std::move(script));
}

Script unnamed_script(std::string sql) { return {"<sql>", std::move(sql)}; }

ScriptRunner::ScriptRunner(Workspace& workspace, Mode mode, std::shared_ptr<Audience> audience)
    : workspace_{workspace},
      mode_{mode},
      audience_{std::move(audience)},
      is_fresh_run_{mode == Mode::run && workspace.fresh_start().take_for_script()} {
  if (mode == Mode::run) progress_ = std::make_shared<ScriptProgress>(is_fresh_run_);
  workspace_.enter(*this);
}

ScriptRunner::~ScriptRunner() { workspace_.leave(*this); }

void ScriptRunner::run(std::shared_ptr<const Script> script) {
  bool reached_end = false;
  try {
    reached_end = run_statements(std::move(script));
  } catch (...) {
    fail(current_error());
  }
  wait_for_jobs();
  if (reached_end && progress_) progress_->finish_script();
}

Job ScriptRunner::start(std::shared_ptr<const Script> script, Reception reception) {
  parser::Parser parser{std::move(script)};
  std::optional<syntax::Statement> last = parser.next();
  if (!last) throw Error{"there is no statement to start"};
  for (auto next = parser.next(); next; next = parser.next()) {
    carry_out(*std::exchange(last, std::move(next)));
    wait_for_jobs();
    if (stopping()) throw Error{"the session was stopped before the job could start"};
  }
  auto [effect, configuration] =
      plan(*last, {reception.audience.get(), reception.needs.value_or(plan::ResultNeeds{})});
  auto* job = std::get_if<PlannedJob>(&effect);
  if (job == nullptr || job->analysis || (reception.needs && !job->result)) {
    throw input_error("only a query {}",
                      reception.needs ? "gives rows to read" : "or an INSERT can be started")
        .at(last->span)
        .hint("`Session::execute` runs other statements");
  }
  // Only the job's supervisor owns the audience, so that a user's callback is destroyed before `wait`
  // returns.
  Launch launch{.job = std::move(*job),
                .configuration = std::move(configuration),
                .audience = std::move(reception.audience),
                .on_failure = std::move(reception.on_failure),
                .on_stop_request = std::move(reception.on_stop_request)};
  return Job{at_statement(last->span, [&] { return start_job(std::move(launch), workspace_); })};
}

void ScriptRunner::stop() {
  const std::scoped_lock lock{mutex_};
  stopping_ = true;
  for (const auto& job : jobs_) job->stop();
}

bool ScriptRunner::run_statements(std::shared_ptr<const Script> script) {
  parser::Parser parser{std::move(script)};
  while (!stopping()) {
    const std::optional<syntax::Statement> statement = parser.next();
    if (!statement || !carry_out(*statement)) return true;
  }
  return false;
}

bool ScriptRunner::carry_out(const syntax::Statement& statement) {
  if (is_insert(statement) && hand_over(statement)) return true;
  auto [effect, configuration] = plan(statement, {audience_.get()});
  JobList& jobs = workspace_.jobs();
  if (const auto* notice = std::get_if<Notice>(&effect)) audience_->notify(notice->text);
  if (const auto* listing = std::get_if<Listing>(&effect)) show(*listing);
  if (std::holds_alternative<syntax::ShowJobs>(effect))
    show(at_statement(statement.span, [&] { return show_jobs(jobs, configuration, *audience_); }));
  if (const auto* order = std::get_if<syntax::StopJob>(&effect)) {
    if (const auto path =
            at_statement(statement.span, [&] { return stop_job(jobs, *order, configuration, *audience_); }))
      show(*path);
  }
  if (auto* job = std::get_if<PlannedJob>(&effect))
    run_job({std::move(*job), std::move(configuration), audience_, progress_}, statement.span);
  return !std::holds_alternative<syntax::Exit>(effect);
}

std::pair<Effect, Configuration> ScriptRunner::plan(const syntax::Statement& statement,
                                                    const ResultTarget& results) {
  std::optional<std::pair<Effect, Configuration>> planned;
  const auto carry = [&](State& state) {
    Effect effect = interpret_for_nodes(state, statement, results);
    planned.emplace(std::move(effect), state.configuration);
  };
  at_statement(statement.span, [&] { workspace_.change_state(carry, *audience_); });
  return std::move(*planned);
}

bool ScriptRunner::hand_over(const syntax::Statement& insert) {
  std::optional<State> before = workspace_.with_state([this](const State& state) {
    return has_handed_over_ || state.configuration.detaches() ? std::optional{state} : std::nullopt;
  });
  if (!before) return false;
  // For the table that CREATE TABLE AS adds.
  plan(insert, {});
  if (has_handed_over_) return true;

  has_handed_over_ = mode_ == Mode::run;
  const bool fresh =
      progress_ ? is_fresh_run_ : workspace_.fresh_start().take_for_job(std::string{insert.span.text()});
  const Handover handover{std::move(*before), insert.span, has_handed_over_, fresh};
  if (const auto job = at_statement(insert.span, [&] { return detach(handover, *audience_); }))
    show(Listing::of_names("job id", {job->id}));
  return true;
}

void ScriptRunner::show(const Listing& listing) {
  audience_->tell(&SessionListener::on_result, listing.header);
  if (!listing.rows.empty()) audience_->tell(&SessionListener::on_changes, listing.to_batch());
  audience_->tell(&SessionListener::on_result_end);
}

void ScriptRunner::run_job(Launch launch, const Span& statement) {
  const auto analysis = launch.job.analysis;
  const bool blocks_script = launch.job.result || analysis || ends_by_itself(launch.job.topology);
  if (!blocks_script && mode_ == Mode::execute)
    return at_statement(statement, [&] { start_in_background(std::move(launch)); });

  // The job would wait for its turn with the listener, which is waiting for the job.
  if (audience_->speaker()->load() == std::this_thread::get_id()) {
    throw Error{"a job cannot be waited for from the callback that hears its notices"}.at(statement).hint(
        "`Session::start` does not wait");
  }
  // The script's checkpoint folder belongs to the node that runs its INSERTs.
  if (has_handed_over_ || launch.configuration.detaches()) launch.progress = nullptr;
  launch.on_failure = [this](const Error& error) { fail(error); };
  const auto job = at_statement(statement, [&] { return start_job(std::move(launch), workspace_); });
  if (!job) {
    return audience_->notify(
        fmt::format("the statement in line {} finished in an earlier run", line_of(statement)));
  }
  {
    const std::scoped_lock lock{mutex_};
    jobs_.push_back(job);
    if (stopping_) job->stop();
  }
  if (!blocks_script) return;
  job->wait_for_end();
  if (analysis) {
    job->wait();
    show(analysis(job->metrics()));
  }
  const std::scoped_lock lock{mutex_};
  jobs_.pop_back();
}

void ScriptRunner::start_in_background(Launch launch) {
  launch.audience = workspace_.notices();
  launch.on_failure = [audience = launch.audience,
                       name = launch.configuration.job_name().value_or(launch.job.name)](const Error& error) {
    audience->notify(fmt::format("the job {} has failed: {}", name, error.what()));
  };
  start_job(std::move(launch), workspace_);
}

void ScriptRunner::wait_for_jobs() {
  for (const auto& job : jobs_) job->wait_for_end();
  const std::scoped_lock lock{mutex_};
  if (failure_) throw Error{*failure_};
}

void ScriptRunner::fail(const Error& error) {
  {
    const std::scoped_lock lock{mutex_};
    if (!failure_) failure_ = error;
  }
  stop();
}

bool ScriptRunner::stopping() const {
  const std::scoped_lock lock{mutex_};
  return stopping_;
}

}  // namespace weir::session
