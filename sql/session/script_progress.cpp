#include "sql/session/script_progress.hpp"

#include "checkpoints/job_store.hpp"
#include "core/errors.hpp"

namespace weir::session {
namespace {

uint64_t signature_of(const Topology& topology) {
  uint64_t sum = 0;
  for (const Node& node : topology.nodes()) {
    if (!std::holds_alternative<OperatorNode>(node.task)) sum += node.identity->definition;
  }
  return sum >> 1U;
}

std::string name_of_job(int place) { return fmt::format("job-{}", place); }

Error refusal(const std::string& path, std::string_view reason) {
  return input_error("cannot resume from `{}`: {}", path, reason)
      .hint("undo the change to the script, or start over with --fresh");
}

/// Throws if a job after the script's first `jobs` has started and not finished.
void check_none_removed(const CheckpointFolder& folder, int jobs) {
  using Kind = CheckpointFolder::Kind;
  int place = jobs + 1;
  while (!folder.list(name_of_job(place), Kind::finished).empty()) ++place;
  const auto stored = folder.list(name_of_job(place), Kind::checkpoint);
  if (!stored.empty())
    throw refusal(folder.address_of(stored.front()), "its statement is no longer in the script");
}

checkpoints::JobStore store_of(const ScriptProgress::Step& step) {
  return {step.checkpoints.folder, step.checkpoints.job};
}

}  // namespace

std::string own_folder(const Topology& topology, const std::string& folder_address) {
  return fmt::format("{}/{:016x}", folder_address, signature_of(topology));
}

ScriptProgress::Step ScriptProgress::next(const Topology& topology, const Location& location) {
  const std::string path = location.address();
  if (!folders_.contains(path)) {
    const auto& folder =
        folders_.emplace(path, std::make_shared<const CheckpointFolder>(location)).first->second;
    if (fresh_) folder->clear();
  }
  Step step{{folders_.at(path), name_of_job(++jobs_)}, signature_of(topology)};
  const std::optional<uint64_t> finished = store_of(step).finished();
  if (finished && *finished != step.signature)
    throw refusal(path, "another statement has finished in the place of this one");
  step.is_finished = finished.has_value();
  if (step.is_finished) ++finished_jobs_;
  return step;
}

void ScriptProgress::finish(const Step& step) {
  store_of(step).mark_finished(step.signature);
  ++finished_jobs_;
}

void ScriptProgress::finish_script() const {
  if (finished_jobs_ < jobs_) return;
  for (const auto& [path, folder] : folders_) check_none_removed(*folder, jobs_);
  for (const auto& [path, folder] : folders_) folder->clear();
}

}  // namespace weir::session
