#include "sources/filesystem/group_decoder.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir {
namespace {

constexpr size_t most_ready_bytes = size_t{32} << 20U;
/// Each open group holds buffers for its columns.
constexpr size_t most_groups_ahead = 16;

}  // namespace

GroupDecoder::GroupDecoder(std::unique_ptr<BulkReader> file, Place first)
    : file_{std::move(file)}, first_{first}, groups_(file_->groups().size()) {}

Batch GroupDecoder::take(Place place) {
  std::unique_lock lock{mutex_};
  while (!ready_.contains(place)) {
    if (groups_[place.group].error) std::rethrow_exception(groups_[place.group].error);
    if (const std::optional<size_t> group = group_to_work_on(place.group)) {
      decode_next(*group, lock);
    } else {
      progress_.wait(lock);
    }
  }
  Batch batch = std::move(ready_.extract(place).mapped());
  ready_bytes_ -= batch.retained_bytes();
  return batch;
}

bool GroupDecoder::has_work(size_t group) const {
  const auto [rows, batch_rows] = file_->groups()[group];
  return !groups_[group].is_busy && !groups_[group].error && groups_[group].done * batch_rows < rows;
}

std::optional<size_t> GroupDecoder::group_to_work_on(size_t wanted) const {
  const size_t ahead = ready_bytes_ < most_ready_bytes ? most_groups_ahead : 0;
  for (size_t group = wanted; group < std::min(wanted + ahead + 1, groups_.size()); ++group) {
    if (has_work(group)) return group;
  }
  return std::nullopt;
}

void GroupDecoder::decode_next(size_t index, std::unique_lock<std::mutex>& lock) {
  const auto [rows, batch_rows] = file_->groups()[index];
  Group& group = groups_[index];
  const Place place{index, group.done};
  const uint64_t rows_left = rows - (place.batch * batch_rows);
  Batch batch;
  std::exception_ptr error;

  group.is_busy = true;
  lock.unlock();
  try {
    if (!group.cursor) group.cursor = file_->open_group(index);
    batch = group.cursor();
    if (batch.size() != std::min<uint64_t>(rows_left, batch_rows))
      throw input_error("the file has other rows than its footer says");
    if (rows_left <= batch_rows) group.cursor = nullptr;
  } catch (...) {
    error = std::current_exception();
  }
  lock.lock();
  group.is_busy = false;
  group.error = error;
  ++group.done;
  progress_.notify_all();
  if (error || place < first_) return;
  ready_bytes_ += batch.retained_bytes();
  ready_.emplace(place, std::move(batch));
}

}  // namespace weir
