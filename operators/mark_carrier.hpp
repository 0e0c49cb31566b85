#pragma once

#include <utility>
#include <vector>

#include "weir/batch.hpp"

namespace weir {

/// For an operator that answers each row with rows of its own making, and keeps their event time. It hands
/// them the watermark that the row met, so that whether they are late does not depend on where batches end.
class MarkCarrier {
public:
  /// `input` must outlive it.
  explicit MarkCarrier(const Batch& input) : cursor_{input, start_of_time} {}

  /// The output from `position` on answers `row`. Rows must come in ascending order.
  void note(RowIndex row, size_t position) {
    const Millis watermark = cursor_.at(row);
    if (watermark > (marks_.empty() ? start_of_time : marks_.back().watermark))
      marks_.push_back({static_cast<RowIndex>(position), watermark});
  }

  /// Positions then count from zero again.
  Batch marked(const Batch& output) { return output.with_marks(std::exchange(marks_, {})); }

private:
  WatermarkCursor cursor_;
  std::vector<WatermarkMark> marks_;
};

}  // namespace weir
