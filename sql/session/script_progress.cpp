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

checkpoints::JobStore store_of(const ScriptProgress::Step& step) {
  return {step.checkpoints.folder, step.checkpoints.job};
}

}  // namespace

ScriptProgress::Step ScriptProgress::next(const Topology& topology, const std::string& folder_address) {
  const std::string path = locate(folder_address).path;
  if (!folders_.contains(path)) {
    const auto& folder = folders_.emplace(path, open_checkpoint_folder(folder_address)).first->second;
    if (fresh_) folder->clear();
  }
  Step step{{folders_.at(path), fmt::format("job-{}", ++jobs_)}, signature_of(topology)};
  const std::optional<uint64_t> finished = store_of(step).finished();
  if (finished && *finished != step.signature) {
    throw input_error("cannot resume from `{}`: another statement has finished in the place of this one",
                      path)
        .hint("undo the change to the script, or start over with --fresh");
  }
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
  for (const auto& [path, folder] : folders_) folder->clear();
}

}  // namespace weir::session
