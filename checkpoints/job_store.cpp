#include "checkpoints/job_store.hpp"

#include <algorithm>

#include "clients/files/spool.hpp"
#include "core/errors.hpp"

namespace weir::checkpoints {

JobStore::JobStore(std::shared_ptr<const CheckpointFolder> folder, std::string job)
    : folder_{std::move(folder)}, job_{std::move(job)} {
  if (job_.empty() || job_.find_first_of("./") != std::string::npos)
    throw input_error("the name of a job must not be empty, or hold `.` or `/`: {}", quoted_excerpt(job_));
}

std::shared_ptr<const Checkpoint> JobStore::latest(
    const std::function<void(const std::string&)>& notify) const {
  const auto stored = folder_->list(job_, Kind::checkpoint);
  const auto commits = folder_->list(job_, Kind::committed);
  const uint64_t committed = commits.empty() ? 0 : commits.front().number;
  for (const auto& name : stored) {
    if (name.number < committed) break;
    // Operators restore from it on threads that must not wait for a server.
    auto checkpoint = Checkpoint::open(open_local_copy(folder_->files(), folder_->path_of(name)));
    if (checkpoint && checkpoint->manifest().number == name.number) return checkpoint;
    notify(fmt::format("the checkpoint `{}` is damaged", folder_->address_of(name)));
  }
  if (committed > 0) {
    throw input_error(
        "the checkpoint `{}` is damaged or missing, and an older one would repeat committed output",
        folder_->address_of({job_, committed}))
        .hint("put a sound copy of it back, or clear the output and start over with --fresh");
  }
  if (stored.empty()) return nullptr;
  throw input_error("the checkpoint `{}` is damaged, and there is no sound one before it",
                    folder_->address_of(stored.front()))
      .hint("put a sound copy of it back, or start over with --fresh");
}

// Newest first, so that the undo logs which a crash leaves here still lead back to the checkpoint.
void JobStore::rewind(uint64_t number) {
  folder_->confirm_lock();
  next_number_ = number + 1;
  for (const Kind kind : {Kind::partial, Kind::checkpoint, Kind::spill, Kind::undo}) {
    for (const auto& name : folder_->list(job_, kind)) {
      if ((kind == Kind::checkpoint || kind == Kind::spill) && name.number <= number) break;
      if (kind == Kind::undo && name.number < number) break;
      folder_->files().remove(folder_->path_of(name));
      folder_->sync();
    }
  }
}

CheckpointWriter& JobStore::writer() {
  if (!writer_)
    writer_.emplace(folder_->files().start_expendable_draft(path_of(next_number_, Kind::checkpoint)));
  return *writer_;
}

void JobStore::publish(const Manifest& manifest) {
  const std::string receipt = writer().finish(manifest);
  writer_.reset();
  folder_->confirm_lock();
  if (!folder_->files().publish(path_of(next_number_++, Kind::checkpoint), receipt)) {
    throw environment_error("the checkpoint `{}` was removed while it was being written",
                            folder_->address_of({job_, manifest.number}));
  }
  folder_->sync();
  remove_before(manifest.number - 1);
}

void JobStore::allow_commit(const Manifest& manifest) const {
  if (std::ranges::all_of(manifest.nodes, [](const NodeRecord& node) { return node.prepared.empty(); }))
    return;
  folder_->write({job_, manifest.number, Kind::committed}, "");
  remove_before(manifest.number);
}

std::optional<uint64_t> JobStore::finished() const {
  const auto marks = folder_->list(job_, Kind::finished);
  return marks.empty() ? std::nullopt : std::optional{marks.front().number};
}

void JobStore::mark_finished(uint64_t number) const {
  folder_->write({job_, number, Kind::finished}, "");
  remove_before(UINT64_MAX);
}

void JobStore::remove_before(uint64_t number) const {
  const auto names = folder_->list();
  for (const Kind kind : {Kind::checkpoint, Kind::undo, Kind::spill, Kind::committed}) {
    for (const auto& name : names) {
      if (name.job == job_ && name.kind == kind && name.number < number)
        folder_->files().remove(folder_->path_of(name));
    }
  }
}

}  // namespace weir::checkpoints
