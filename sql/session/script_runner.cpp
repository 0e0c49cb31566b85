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

bool ends_by_itself(const Topology& topology) {
  return std::ranges::all_of(topology.nodes(), [](const Node& node) {
    const auto* reader = std::get_if<SourceNode>(&node.task);
    return reader == nullptr || reader->source.bounded;
  });
}

}  // namespace

void ScriptRunner::run(std::shared_ptr<const Script> script) {
  try {
    run_statements(std::move(script));
  } catch (...) {
    jobs_.fail(current_error());
  }
  jobs_.finish();
}

void ScriptRunner::run_statements(std::shared_ptr<const Script> script) {
  const OnChanges results = [this](const Batch& batch) { tell(&SessionListener::on_changes, batch); };
  parser::Parser parser{std::move(script)};
  while (!jobs_.stopping()) {
    const std::optional<syntax::Statement> statement = parser.next();
    if (!statement) return;
    Effect effect = interpret(state_, *statement, results);
    if (std::holds_alternative<syntax::Exit>(effect)) return;
    if (const auto* notice = std::get_if<Notice>(&effect)) notify(notice->text);
    if (const auto* listing = std::get_if<Listing>(&effect)) show(*listing);
    if (auto* job = std::get_if<PlannedJob>(&effect)) run_job(std::move(*job));
  }
}

void ScriptRunner::show(const Listing& listing) {
  tell(&SessionListener::on_result, listing.header);
  if (!listing.rows.empty()) tell(&SessionListener::on_changes, listing.to_batch());
  tell(&SessionListener::on_result_end);
}

void ScriptRunner::run_job(PlannedJob job) {
  const bool is_query = job.result.has_value();
  const bool blocks_script = is_query || ends_by_itself(job.topology);
  JobOptions options = state_.configuration.job_options();
  options.on_notice = [this](const std::string& text) { notify(text); };
  if (is_query) tell(&SessionListener::on_result, *job.result);
  jobs_.start(std::move(job.topology), std::move(options), [this, is_query](const JobReport& report) {
    if (is_query) tell(&SessionListener::on_result_end);
    for (const JobReport::Dropped& dropped : report.dropped) notify(describe(dropped));
  });
  if (blocks_script) jobs_.wait_for_latest();
}

void ScriptRunner::notify(const std::string& text) { tell(&SessionListener::on_notice, printable(text)); }

}  // namespace weir::session
