#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/calendar.hpp"
#include "core/pieces.hpp"
#include "core/settings.hpp"
#include "weir/clock.hpp"

namespace weir {

/// Says when a mini-batch ends: after so many rows, wherever batches end, or once its latency is up.
class MiniBatchTrigger {
public:
  MiniBatchTrigger(MiniBatch limits, std::shared_ptr<const Clock> clock)
      : limits_{limits}, clock_{std::move(clock)} {}

  /// Counts and returns as many rows from `position` on as there is room for. It must not be full.
  Batch admit(const Batch& batch, RowIndex position) {
    const auto room = static_cast<RowIndex>(std::min<int64_t>(limits_.rows - rows_, batch.size()));
    Batch piece = next_piece(batch, position, room);
    rows_ += piece.size();
    if (!deadline_) deadline_ = saturating_add(clock_->now(), limits_.latency);
    return piece;
  }

  bool is_full() const { return rows_ >= limits_.rows; }
  bool is_due(Millis now) const { return deadline_ && now >= *deadline_; }
  /// Unset while the mini-batch is empty.
  std::optional<Millis> deadline() const { return deadline_; }

  void restart() {
    rows_ = 0;
    deadline_.reset();
  }

private:
  MiniBatch limits_;
  std::shared_ptr<const Clock> clock_;
  int64_t rows_ = 0;
  std::optional<Millis> deadline_;
};

}  // namespace weir
