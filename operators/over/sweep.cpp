#include "operators/over/sweep.hpp"

#include <algorithm>
#include <deque>

#include "operators/over/framed_calls.hpp"
#include "operators/over/sorted_rows.hpp"
#include "state/keyed_state.hpp"

namespace weir {
namespace {

/// Moves one frame through sorted rows, so that each row enters its aggregates once and leaves them once.
class FrameSweep {
public:
  FrameSweep(FramedCalls calls, const SortedRows& sorted, EntryLayout layout)
      : calls_{std::move(calls)},
        sorted_{&sorted},
        frames_{sorted.frames(calls_.frame)},
        aggregator_{calls_.aggregates, layout},
        state_{std::move(layout)},
        entry_{state_.find_or_add(Key{})} {}

  /// `rows` must follow those of the call before.
  void compute(const Selection& rows, std::span<std::optional<Column>> results) {
    Steps steps;
    std::vector<RowIndex> sources;
    const auto push = [&](RowIndex row, Weight weight, action::Set actions) {
      steps.push(entry_, weight, actions);
      sources.push_back(row);
    };
    for (const RowIndex row : rows) {
      const RowRange frame = frames_[row];
      while (held_.first < std::min(frame.first, held_.end)) push(held_.first++, -1, action::none);
      held_ = {frame.first, std::max(held_.end, frame.first)};
      while (held_.end < frame.end) push(held_.end++, 1, action::none);
      const bool ends_partition = row + 1 == sorted_->partition_of(row).end;
      push(row, 0, action::report_after | (ends_partition ? action::clear : action::none));
      if (ends_partition) held_ = {row + 1, row + 1};
    }
    steps.rows = Selection::all(static_cast<RowIndex>(steps.size()));
    std::vector<Column> arguments;
    arguments.reserve(calls_.columns.size());
    for (const int column : calls_.columns)
      arguments.push_back(sorted_->batch().column(column).gather(sources));
    calls_.place(aggregator_.run(arguments, steps), results);
  }

private:
  FramedCalls calls_;
  const SortedRows* sorted_;
  std::vector<RowRange> frames_;
  Aggregator aggregator_;
  KeyedState state_;
  Entry entry_;
  /// The rows that the aggregates hold.
  RowRange held_;
};

}  // namespace

Output compute_over(OverSpec spec, Batch rows, RowIndex rows_at_a_time) {
  const SortedRows sorted{std::exchange(rows, {}), spec.partition, spec.order};
  std::deque<FrameSweep> sweeps;
  for (FramedCalls& calls : group_by_frame(spec)) {
    // Flink sums each frame afresh here, so rows that have left must leave no trace.
    calls.aggregates.compensated = calls.frame.start.has_value();
    sweeps.emplace_back(std::move(calls), sorted, EntryLayout{});
  }
  std::vector<std::optional<Column>> positional(spec.calls.size());
  for (size_t i = 0; i < positional.size(); ++i) {
    if (is_positional(spec.calls[i].call)) positional[i] = sorted.positional(spec.calls[i].call);
  }

  for (RowIndex first = 0; first < sorted.batch().size(); first += rows_at_a_time) {
    const Selection piece = sorted.batch().rows().slice(first, rows_at_a_time);
    const std::vector<RowIndex> indexes = piece.to_vector();
    std::vector<std::optional<Column>> results = positional;
    for (std::optional<Column>& column : results) {
      if (column) column = column->gather(indexes);
    }
    for (FrameSweep& sweep : sweeps) sweep.compute(piece, results);
    co_yield with_results(sorted.batch().gather(indexes), results);
  }
}

}  // namespace weir
