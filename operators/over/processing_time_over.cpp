#include <algorithm>

#include "operators/over/framed_calls.hpp"
#include "operators/over/stream_partitions.hpp"

namespace weir {
namespace {

/// Each row is computed as it arrives, and sees none that come after it.
class ProcessingTimeOver final : public Operator {
public:
  ProcessingTimeOver(const OverSpec& spec, const TaskContext& context)
      : partitions_{spec, context}, clock_{context.clock}, rows_at_a_time_{rows_at_a_time(spec, context)} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    now_ = std::max(now_, clock_->now());
    for (RowIndex first = 0; first < batch.size(); first += rows_at_a_time_) {
      const Batch rows = batch.gather(batch.rows().slice(first, rows_at_a_time_).to_vector());
      places_.clear();
      for (const Entry partition : partitions_.locate(rows)) {
        partitions_.note_row(partition, now_);
        places_.push_back({partition, now_});
      }
      co_yield partitions_.compute(rows, places_);
    }
  }

  std::optional<Millis> next_timer() const override { return partitions_.next_expiry(); }
  Output on_timer(Millis now) override {
    partitions_.expire(now);
    return {};
  }

private:
  StreamPartitions partitions_;
  std::shared_ptr<const Clock> clock_;
  RowIndex rows_at_a_time_;
  Millis now_ = start_of_time;
  std::vector<RowPlace> places_;
};

}  // namespace

OperatorFactory make_processing_time_over(OverSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<ProcessingTimeOver>(spec, context);
  };
}

}  // namespace weir
