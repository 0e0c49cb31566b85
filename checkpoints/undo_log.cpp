#include "checkpoints/undo_log.hpp"

#include <fmt/core.h>

#include "checkpoints/frames.hpp"
#include "core/errors.hpp"

namespace weir::checkpoints {

UndoLog::UndoLog(std::shared_ptr<const CheckpointFolder> folder, std::string job, std::string_view tag,
                 int partition)
    : folder_{std::move(folder)},
      name_{std::move(job), 0, CheckpointFolder::Kind::undo, fmt::format("{}-{}", tag, partition)} {}

void UndoLog::start(uint64_t number) {
  name_.number = number;
  file_.reset();
}

void UndoLog::append(std::string_view record) {
  if (folder_->files().is_remote()) return write_apart(record);
  if (!file_) file_ = folder_->create(name_);
  append_frame(*file_, record);
  file_->sync();
}

void UndoLog::write_apart(std::string_view record) {
  CheckpointFolder::Name name = name_;
  name.writer += fmt::format("-{:012}", files_written_++);
  std::string frame;
  append_frame(frame, record);
  folder_->write(name, frame);
}

// A log may end in half a frame, whose write was never acted on.
void replay_undo_logs(const CheckpointFolder& folder, std::string_view job, std::string_view tag,
                      uint64_t number, const std::function<void(std::string_view)>& undo) {
  std::string record;
  for (const auto& name : folder.list(job, CheckpointFolder::Kind::undo)) {
    if (name.number < number || !name.writer.starts_with(tag)) continue;
    const auto file = folder.files().open(folder.path_of(name));
    std::vector<uint64_t> starts{0};
    for (uint64_t offset = 0; read_frame(*file, offset, record);) starts.push_back(offset);
    if (precedes_sound_frame(*file, starts.back())) {
      throw input_error("`{}` is damaged, so a sink cannot be put back to its checkpoint",
                        folder.address_of(name))
          .hint("empty the sink's table, and run with --fresh");
    }
    for (starts.pop_back(); !starts.empty() && read_frame(*file, starts.back(), record); starts.pop_back())
      undo(record);
  }
}

}  // namespace weir::checkpoints
