#include "weir/metrics.hpp"

#include <algorithm>

namespace weir {

TaskMetrics NodeMetrics::total() const {
  const auto holding_back = [](const TaskMetrics& task) {
    return std::tuple{task.ended, task.idle, task.watermark};
  };
  const TaskMetrics& slowest = *std::ranges::min_element(partitions, {}, holding_back);
  TaskMetrics sum{.watermark = slowest.watermark, .idle = slowest.idle, .ended = slowest.ended};
  for (const TaskMetrics& task : partitions) {
    sum.rows_in += task.rows_in;
    sum.rows_out += task.rows_out;
    std::ranges::transform(sum.rows_dropped, task.rows_dropped, sum.rows_dropped.begin(), std::plus{});
    sum.busy_seconds += task.busy_seconds;
    sum.backpressured_seconds += task.backpressured_seconds;
    sum.state_entries += task.state_entries;
    sum.state_bytes += task.state_bytes;
    sum.peak_state_bytes += task.peak_state_bytes;
    sum.splits_found += task.splits_found;
    sum.splits_finished += task.splits_finished;
    std::ranges::copy(task.slowest_splits, std::back_inserter(sum.slowest_splits));
  }
  std::ranges::stable_sort(sum.slowest_splits, {}, &SplitMetrics::watermark);
  sum.slowest_splits.resize(std::min(sum.slowest_splits.size(), TaskMetrics::most_splits));
  return sum;
}

}  // namespace weir
