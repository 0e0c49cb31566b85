#include "operators/over/framed_calls.hpp"

#include <algorithm>

#include "expressions/aggregates/functions.hpp"

namespace weir {

void FramedCalls::place(std::vector<Column> results, std::span<std::optional<Column>> all) const {
  for (size_t i = 0; i < results.size(); ++i) all[positions[i]] = std::move(results[i]);
}

bool is_positional(const AggregateCall& call) { return what_is_kept(call) == Keeps::position; }

std::vector<FramedCalls> group_by_frame(const OverSpec& spec) {
  std::vector<FramedCalls> groups;
  for (size_t position = 0; position < spec.calls.size(); ++position) {
    auto [call, frame] = spec.calls[position];
    if (is_positional(call)) continue;
    const auto found = std::ranges::find(groups, frame, &FramedCalls::frame);
    FramedCalls& group = found != groups.end() ? *found : groups.emplace_back(FramedCalls{frame});
    const auto narrow = [&](int& column) {
      if (std::ranges::count(group.columns, column) == 0) {
        group.columns.push_back(column);
        group.aggregates.input.push_back(spec.input[column].with_nullable(true));
      }
      column = static_cast<int>(std::ranges::find(group.columns, column) - group.columns.begin());
    };
    std::ranges::for_each(call.arguments, narrow);
    if (call.filter) narrow(*call.filter);
    group.aggregates.calls.push_back(std::move(call));
    group.aggregates.removal = frame.start ? Removal::oldest_first : Removal::never;
    group.aggregates.overflow = spec.overflow;
    group.positions.push_back(position);
  }
  return groups;
}

RowIndex rows_at_a_time(const OverSpec& spec, const TaskContext& context) {
  RowIndex rows = context.max_rows;
  for (const OverCall& over : spec.calls) rows = reports_at_a_time({&over.call, 1}, rows);
  return rows;
}

Batch with_results(const Batch& batch, std::span<const std::optional<Column>> results) {
  std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
  for (const std::optional<Column>& column : results) columns.push_back(*column);
  return batch.with_columns(std::move(columns));
}

}  // namespace weir
