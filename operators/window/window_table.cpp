#include "operators/window/row_times.hpp"
#include "operators/window/session_table.hpp"
#include "operators/window/window_bounds.hpp"

namespace weir {
namespace {

/// TUMBLE, HOP and CUMULATE. They have no state, so no row is late here.
class AlignedWindowTable final : public Operator {
public:
  AlignedWindowTable(const WindowTableSpec& spec, const TaskContext& context)
      : window_{spec.window},
        window_time_{spec.window_time},
        clock_{context.clock},
        max_rows_{context.max_rows} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    const Batch timed = read_times(batch, window_, clock_->now(), readings_);
    if (window_.shape.overlaps()) {
      co_yield copy_into_windows(timed);
    } else {
      co_yield label(timed);
    }
  }

private:
  Batch label(const Batch& batch) const {
    WindowBounds bounds{window_.clock, window_time_, batch.rows().bound()};
    WindowShape::Slice window;
    const Millis* reading = readings_.data();
    for (const RowIndex row : batch.rows()) {
      if (!window.holds(*reading)) window = window_.shape.slice_of(*reading);
      bounds.set(row, window.start, window.end);
      ++reading;
    }
    return with_bounds(batch, std::move(bounds));
  }

  Output copy_into_windows(Batch batch) {
    const WindowShape& shape = window_.shape;
    for (RowIndex position = 0; position < batch.size(); ++position) {
      const RowIndex row = batch.rows()[position];
      const Millis first = shape.end_after(readings_[position]);
      const Millis last = shape.last_end(readings_[position]);
      for (Millis end = first; end <= last; end += shape.step) {
        if (rows_.size() >= max_rows_ && may_cut_before(batch, row)) co_yield take_copies(batch);
        rows_.push_back(row);
        // Flink lists the windows of HOP from the latest.
        ends_.push_back(shape.kind == WindowShape::Kind::hop ? first + (last - end) : end);
      }
    }
    co_yield take_copies(batch);
  }

  /// Not among the copies of one update.
  bool may_cut_before(const Batch& batch, RowIndex row) const {
    const ChangeKind last = batch.kind(rows_.back());
    return last != ChangeKind::update_before && (last != ChangeKind::update_after || row != rows_.back());
  }

  Batch take_copies(const Batch& batch) {
    WindowBounds bounds{window_.clock, window_time_, static_cast<RowIndex>(ends_.size())};
    for (RowIndex row = 0; row < ends_.size(); ++row)
      bounds.set(row, window_.shape.start_of(ends_[row]), ends_[row]);
    const Batch copies = batch.gather(rows_);
    rows_.clear();
    ends_.clear();
    return with_bounds(copies, std::move(bounds));
  }

  static Batch with_bounds(const Batch& batch, WindowBounds bounds) {
    std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
    std::move(bounds).append_to(columns);
    return batch.with_columns(std::move(columns));
  }

  WindowSpec window_;
  Type window_time_;
  std::shared_ptr<const Clock> clock_;
  RowIndex max_rows_;
  std::vector<Millis> readings_;
  /// The copies that are not yet emitted, and the end of the window of each.
  std::vector<RowIndex> rows_;
  std::vector<Millis> ends_;
};

}  // namespace

OperatorFactory make_window_table(WindowTableSpec spec) {
  if (!spec.window.shape.is_aligned()) return make_session_table(spec);
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<AlignedWindowTable>(spec, context);
  };
}

}  // namespace weir
