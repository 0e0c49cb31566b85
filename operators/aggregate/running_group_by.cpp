#include <algorithm>

#include "core/compare.hpp"
#include "core/pieces.hpp"
#include "operators/aggregate/groups.hpp"

namespace weir {
namespace {

/// Keeps those of `rows` in which `results` equals its next row.
void keep_unchanged(std::vector<RowIndex>& rows, const Column& results) {
  if (results.type().storage() == Storage::int64 && !results.may_have_nulls()) {
    std::erase_if(
        rows, [values = results.view<int64_t>()](RowIndex row) { return values[row] != values[row + 1]; });
  } else {
    std::erase_if(rows, [&](RowIndex row) { return compare_values(results, row, results, row + 1) != 0; });
  }
}

/// Emits the change that each row makes to its group.
class RunningGroupBy final : public Operator {
public:
  RunningGroupBy(const GroupBySpec& spec, const TaskContext& context)
      : groups_{spec, context},
        keys_{spec.keys},
        max_rows_{context.max_rows},
        rows_at_a_time_{reports_at_a_time(spec.aggregates, context.max_rows)},
        emit_update_before_{spec.emit_update_before},
        always_changes_{std::ranges::count(spec.aggregates, count_of_rows()) > 0},
        update_reports_{update_reports(spec)} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    const std::vector<int64_t> sizes =
        batch.size() > rows_at_a_time_ ? groups_.sizes_after(batch) : std::vector<int64_t>{};
    for (RowIndex first = 0; first < batch.size();) {
      const Batch piece = next_piece(batch, first, piece_size(sizes, first));
      co_yield changes_of(piece);
      first += piece.size();
    }
  }

private:
  /// Results that grow with their groups are made few at a time, but small groups allow for more.
  RowIndex piece_size(std::span<const int64_t> group_sizes, RowIndex first) const {
    RowIndex end = first;
    for (int64_t room = int64_t{rows_at_a_time_} * rows_at_a_time_;
         end < group_sizes.size() && room >= group_sizes[end]; ++end)
      room -= group_sizes[end];
    return std::clamp(end - first, rows_at_a_time_, max_rows_);
  }

  action::Set update_reports(const GroupBySpec& spec) const {
    if (spec.aggregates.empty()) return action::none;
    if (always_changes_ && !emit_update_before_) return action::report_after;
    return action::report_before | action::report_after;
  }

  Batch changes_of(const Batch& batch) {
    sources_.resize(2 * size_t{batch.size()});
    std::vector<ChangeKind> kinds(sources_.size());
    RowIndex size = 0;
    const auto emit = [&size, sources = sources_.data(), kind_of = kinds.data()](RowIndex row,
                                                                                 ChangeKind kind) {
      sources[size] = row;
      kind_of[size++] = kind;
    };

    groups_.locate(batch);
    const std::vector<Column> results =
        groups_.update(batch, [&, on_update = update_reports_](RowIndex row, bool existed, bool exists) {
          if (existed != exists) {
            emit(row, exists ? ChangeKind::insert : ChangeKind::remove);
            return exists ? action::report_after : action::report_before;
          }
          if ((on_update & action::report_before) != 0) emit(row, ChangeKind::update_before);
          if ((on_update & action::report_after) != 0) emit(row, ChangeKind::update_after);
          return on_update;
        });
    groups_.erase_empty();
    kinds.resize(size);

    std::vector<Column> columns;
    columns.reserve(keys_.size() + results.size());
    for (const int key : keys_) columns.push_back(batch.column(key).gather({sources_.data(), size}));
    columns.insert(columns.end(), results.begin(), results.end());
    Selection rows = always_changes_ ? Selection::all(size) : real_changes(results, kinds);
    if (results.empty() && batch.insert_only()) kinds.clear();
    return {std::move(columns), std::move(rows), std::move(kinds)};
  }

  /// Leaves out the updates that change nothing, and each `-U` that served only to tell.
  Selection real_changes(std::span<const Column> results, std::span<const ChangeKind> kinds) const {
    const Selection all = Selection::all(static_cast<RowIndex>(kinds.size()));
    const auto is_before = [&](RowIndex row) { return kinds[row] == ChangeKind::update_before; };
    std::vector<RowIndex> unchanged = all.filter(is_before).to_vector();
    for (const Column& column : results) keep_unchanged(unchanged, column);
    std::vector<uint8_t> dropped(kinds.size());
    for (const RowIndex row : unchanged) dropped[row] = dropped[row + 1] = 1;
    return all.filter(
        [&](RowIndex row) { return dropped[row] == 0 && (emit_update_before_ || !is_before(row)); });
  }

  Groups groups_;
  std::vector<int> keys_;
  RowIndex max_rows_;
  RowIndex rows_at_a_time_;
  bool emit_update_before_;
  bool always_changes_;
  /// What a row that neither makes nor empties its group needs to report.
  action::Set update_reports_;
  /// For each row of the output, the row that caused it.
  std::vector<RowIndex> sources_;
};

}  // namespace

std::unique_ptr<Operator> make_running_group_by(const GroupBySpec& spec, const TaskContext& context) {
  return std::make_unique<RunningGroupBy>(spec, context);
}

}  // namespace weir
