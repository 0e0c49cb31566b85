#include "operators/over/stream_partitions.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "operators/over/framed_calls.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

std::optional<Millis> lifetime_of(std::span<const OverCall> calls) {
  Millis reach = 0;
  for (const auto& [call, frame] : calls) {
    if (is_positional(call) || frame.unit != Frame::Unit::range || !frame.start) return std::nullopt;
    reach = std::max(reach, static_cast<Millis>(-*frame.start));
  }
  return reach + (reach / 2) + 1;
}

}  // namespace

StreamPartitions::StreamPartitions(const OverSpec& spec, const TaskContext& context, EntryLayout layout)
    : partition_{spec.partition},
      call_count_{spec.calls.size()},
      lifetime_{lifetime_of(spec.calls)},
      latest_{layout.add<Latest>()},
      functions_{make_stream_functions(spec, layout)},
      state_{&context.state->add(std::move(layout))} {}

std::span<const Entry> StreamPartitions::locate(const Batch& batch) {
  keys_.assign(batch.columns_at(partition_), batch.rows());
  state_->find_or_add(keys_, entries_);
  return entries_;
}

void StreamPartitions::note_row(Entry partition, Millis time) {
  partition[latest_] = {time, true};
  // The timer is moved on only when it is due, so that most rows need not touch it.
  if (lifetime_ && !partition.timer()) state_->set_timer(partition, expiry(time));
}

Batch StreamPartitions::compute(const Batch& batch, std::span<const RowPlace> places) {
  std::vector<std::optional<Column>> results(call_count_);
  for (const auto& function : functions_) function->compute(batch, places, results);
  return with_results(batch, results);
}

Millis StreamPartitions::expiry(Millis time) const {
  return lifetime_ ? saturating_add(time, *lifetime_) : end_of_time;
}

void StreamPartitions::expire(Millis time) {
  while (const auto due = state_->pop_due(time)) {
    const Millis end = expiry(due->entry[latest_].time);
    end <= time ? state_->erase(due->entry) : state_->set_timer(due->entry, end);
  }
}

}  // namespace weir
