#include <algorithm>

#include "operators/late_rows.hpp"
#include "operators/window/row_times.hpp"
#include "operators/window/window_bounds.hpp"
#include "operators/window/window_store.hpp"

namespace weir {
namespace {

/// In processing time, rows that come with their windows arrive just after those have ended.
constexpr Millis wait_for_assigned_rows = 200;

/// If rows can be retracted, a last aggregate counts them, to tell which windows end up empty.
std::unique_ptr<WindowStore> make_store(const WindowAggregateSpec& spec, StateStore& state) {
  WindowStoreSpec store{
      spec.window.shape,
      spec.keys,
      {spec.input, spec.aggregates, spec.input_retracts ? Removal::any : Removal::never, spec.overflow}};
  if (spec.input_retracts) store.aggregates.calls.push_back(count_of_rows());
  switch (spec.window.shape.kind) {
    case WindowShape::Kind::tumble: return make_tumbling_store(store, state);
    case WindowShape::Kind::hop: return make_hopping_store(store, state);
    case WindowShape::Kind::cumulate: return make_cumulative_store(store, state);
    default: return make_session_store(store, state);
  }
}

/// Tells a `WindowStore` the time, and emits the windows that it closes.
class WindowAggregate final : public Operator {
public:
  WindowAggregate(const WindowAggregateSpec& spec, const TaskContext& context)
      : spec_{spec},
        context_{context},
        store_{make_store(spec, *context.state)},
        rows_at_a_time_{reports_at_a_time(spec.aggregates, context.max_rows)} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    if (in_processing_time() && !spec_.assigned) co_yield on_timer(context_.clock->now());
    const Batch timed = read_readings(batch);
    note_what_was_closed(timed);
    for (RowIndex first = 0; first < timed.size();) {
      if (shape().overlaps()) co_yield close_until(closed_on_arrival_[first]);
      const RowIndex size = rows_before_next_closing(first);
      const std::vector<RowIndex> late =
          store_->add({timed.slice(first, size), std::span{readings_}.subspan(first, size),
                       std::span{closed_on_arrival_}.subspan(first, size)});
      drop_late(batch, late, context_);
      first += size;
    }
  }

  Output on_watermark(Millis watermark) override {
    if (spec_.window.timing != WindowTiming::event) return {};
    watermark_ = watermark;
    return close_until(clock().closed_until(watermark));
  }

  /// Sessions close a millisecond after the watermark reaches their `window_time`.
  Millis output_watermark(Millis input) const override {
    return shape().is_aligned() || input == end_of_time ? input : saturating_add(input, -1);
  }

  std::optional<Millis> next_timer() const override {
    const std::optional<Millis> due = in_processing_time() ? store_->next_due() : std::nullopt;
    return due ? std::optional{clock().closing_time(*due) + processing_delay()} : std::nullopt;
  }

  Output on_timer(Millis now) override {
    if (!in_processing_time()) return {};
    now_ = std::max(now_, now);
    return close_until(clock().closed_until(now_ - processing_delay()));
  }

  Output on_end() override { return close_until(end_of_time); }

private:
  const WindowShape& shape() const { return spec_.window.shape; }
  const WindowClock& clock() const { return spec_.window.clock; }
  bool in_processing_time() const { return spec_.window.timing == WindowTiming::processing; }
  /// Unlike a watermark, the clock may bring more rows in the millisecond that it shows.
  Millis processing_delay() const { return spec_.assigned ? wait_for_assigned_rows : 1; }

  Batch read_readings(const Batch& batch) {
    if (!spec_.assigned) return read_times(batch, spec_.window, now_, readings_);
    Batch timed = read_times(batch, {.time_column = spec_.window.time_column}, now_, readings_);
    for (Millis& window_end : readings_) --window_end;
    return timed;
  }

  void note_what_was_closed(const Batch& batch) {
    const bool can_be_late = spec_.window.timing == WindowTiming::event;
    Millis watermark = watermark_;
    Millis closed = can_be_late ? closed_ : clock().closed_until(start_of_time);
    closed_on_arrival_.assign(batch.size(), closed);
    if (!can_be_late || batch.marks().empty()) return;
    WatermarkCursor cursor{batch, watermark};
    Millis* closed_at = closed_on_arrival_.data();
    for (const RowIndex row : batch.rows()) {
      if (cursor.at(row) != watermark)
        closed = std::max(closed, clock().closed_until(watermark = cursor.at(row)));
      *closed_at++ = closed;
    }
  }

  /// A row may miss some of its windows and still be in time for others. Those that it missed must be out
  /// before it is added, so the batch is cut, though at most once per window.
  RowIndex rows_before_next_closing(RowIndex first) const {
    const auto rest = std::span{closed_on_arrival_}.subspan(first);
    if (!shape().overlaps()) return static_cast<RowIndex>(rest.size());
    return static_cast<RowIndex>(std::ranges::lower_bound(rest, shape().end_after(rest.front())) -
                                 rest.begin());
  }

  Output close_until(Millis closed) {
    closed_ = std::max(closed_, closed);
    std::vector<Batch> parts;
    RowIndex rows = 0;
    while (store_->next_due() && *store_->next_due() <= closed) {
      rows += parts.emplace_back(to_batch(store_->take(closed, rows_at_a_time_ - rows))).size();
      if (parts.back().empty()) parts.pop_back();
      if (rows < rows_at_a_time_) continue;
      co_yield join(std::exchange(parts, {}));
      rows = 0;
    }
    if (rows > 0) co_yield join(parts);
  }

  static Batch join(std::span<const Batch> parts) {
    return parts.size() == 1 ? parts[0] : concatenate(parts);
  }

  Batch to_batch(ClosedWindows windows) const {
    const auto size = static_cast<RowIndex>(windows.ends.size());
    Selection rows = Selection::all(size);
    if (spec_.input_retracts) {
      rows = rows.filter(
          [counts = windows.columns.back().view<int64_t>()](RowIndex row) { return counts[row] > 0; });
      windows.columns.pop_back();
    }
    WindowBounds bounds{clock(), spec_.window_time, size};
    for (const RowIndex row : rows) bounds.set(row, windows.starts[row], windows.ends[row]);
    std::move(bounds).append_to(windows.columns);
    return {std::move(windows.columns), std::move(rows)};
  }

  WindowAggregateSpec spec_;
  TaskContext context_;
  std::unique_ptr<WindowStore> store_;
  RowIndex rows_at_a_time_;
  Millis watermark_ = start_of_time;
  /// The latest window end that is closed. A batch's marks can take it past the watermark.
  Millis closed_ = clock().closed_until(start_of_time);
  /// Processing time, which never goes back.
  Millis now_ = 0;
  std::vector<Millis> readings_;
  std::vector<Millis> closed_on_arrival_;
};

}  // namespace

OperatorFactory make_window_aggregate(WindowAggregateSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<WindowAggregate>(spec, context);
  };
}

}  // namespace weir
