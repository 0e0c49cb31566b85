#include "sql/session/script_runner.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sql/parser/parser.hpp"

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

int64_t line_of(const Span& span) {
  return 1 + std::ranges::count(std::string_view{span.script->text}.substr(0, span.begin), '\n');
}

bool ends_by_itself(const Topology& topology) {
  return std::ranges::all_of(topology.nodes(), [](const Node& node) {
    const auto* reader = std::get_if<SourceNode>(&node.task);
    return reader == nullptr || reader->source.bounded;
  });
}

}  // namespace

void ScriptRunner::run(std::shared_ptr<const Script> script) {
  bool reached_end = false;
  try {
    reached_end = run_statements(std::move(script));
  } catch (...) {
    jobs_.fail(current_error());
  }
  jobs_.finish();
  if (reached_end) progress_.finish_script();
}

bool ScriptRunner::run_statements(std::shared_ptr<const Script> script) {
  const OnChanges results = [this](const Batch& batch) { tell(&SessionListener::on_changes, batch); };
  parser::Parser parser{std::move(script)};
  while (!jobs_.stopping()) {
    const std::optional<syntax::Statement> statement = parser.next();
    if (!statement) return true;
    Effect effect = interpret(state_, *statement, results);
    if (std::holds_alternative<syntax::Exit>(effect)) return true;
    if (const auto* notice = std::get_if<Notice>(&effect)) notify(notice->text);
    if (const auto* listing = std::get_if<Listing>(&effect)) show(*listing);
    if (auto* job = std::get_if<PlannedJob>(&effect)) run_job(std::move(*job), statement->span);
  }
  return false;
}

void ScriptRunner::show(const Listing& listing) {
  tell(&SessionListener::on_result, listing.header);
  if (!listing.rows.empty()) tell(&SessionListener::on_changes, listing.to_batch());
  tell(&SessionListener::on_result_end);
}

void ScriptRunner::run_job(PlannedJob job, const Span& statement) {
  const Configuration& configuration = state_.configuration;
  const bool is_query = job.result.has_value();
  const bool blocks_script = is_query || ends_by_itself(job.topology);
  JobRunner::Order order{std::move(job.topology), configuration.job_options()};
  order.options.on_notice = [this](const std::string& text) { notify(text); };

  std::optional<ScriptProgress::Step> step;
  if (const auto& folder = configuration.checkpoint_folder()) {
    try {
      step = progress_.next(order.topology, *folder);
    } catch (Error& error) {
      throw std::move(error).at(statement);
    }
    if (step->is_finished)
      return notify(fmt::format("the statement in line {} finished in an earlier run", line_of(statement)));
    order.options.checkpoints = step->checkpoints;
    order.options.checkpoints->resumable = !configuration.settings().batch_mode;
    // A query that restarted would give the listener some changes twice.
    if (!is_query) order.restarts = configuration.restart_strategy();
  }

  order.on_end = [this, is_query, step](const JobReport& report) {
    if (is_query) tell(&SessionListener::on_result_end);
    for (const JobReport::Dropped& dropped : report.dropped) notify(describe(dropped));
    if (step && !report.stopped) progress_.finish(*step);
  };
  if (is_query) tell(&SessionListener::on_result, *job.result);
  jobs_.start(std::move(order));
  if (blocks_script) jobs_.wait_for_latest();
}

void ScriptRunner::notify(const std::string& text) { tell(&SessionListener::on_notice, printable(text)); }

}  // namespace weir::session
