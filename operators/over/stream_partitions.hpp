#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "operators/over/stream_functions.hpp"
#include "state/keyed_state.hpp"

namespace weir {

/// The state of an OVER on a stream, whichever time it runs in.
class StreamPartitions {
public:
  /// The caller may add slots to `layout` first.
  StreamPartitions(const OverSpec& spec, const TaskContext& context, EntryLayout layout = {});

  /// The partition of each row. Valid until the next call.
  std::span<const Entry> locate(const Batch& batch);
  /// The dense `batch` with its results.
  Batch compute(const Batch& batch, std::span<const RowPlace> places);

  /// When a partition whose last row came at `time` is freed, if ever. Only frames of a bounded RANGE let
  /// that happen. As in Flink, they stay half as long again as they reach back.
  Millis expiry(Millis time) const;
  std::optional<Millis> next_expiry() const { return state_->next_timer(); }
  void expire(Millis time);

  /// The time of the latest row that was computed, if there was one.
  std::optional<Millis> last_time(Entry partition) const {
    return partition[latest_].known ? std::optional{partition[latest_].time} : std::nullopt;
  }
  /// To be called for each row that will be computed.
  void note_row(Entry partition, Millis time);

private:
  struct Latest {
    Millis time;
    bool known;
  };

  std::vector<int> partition_;
  size_t call_count_;
  std::optional<Millis> lifetime_;
  Slot<Latest> latest_;
  std::vector<std::unique_ptr<StreamFunction>> functions_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
};

}  // namespace weir
