#include <algorithm>
#include <tuple>

#include "core/calendar.hpp"
#include "operators/late_rows.hpp"
#include "operators/over/framed_calls.hpp"
#include "operators/over/stream_partitions.hpp"
#include "operators/time_ordered_rows.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

Type turn_type() { return Type::timestamp(3).not_null(); }

/// Rows wait for their turn, which is their time, and are computed when the watermark reaches it.
///
/// A row that is behind the watermark is late. But if every frame is bounded then, as in Flink, it is late
/// only if its partition has already got that far. Such a row takes the first turn that is still to come.
class EventTimeOver final : public Operator {
public:
  EventTimeOver(const OverSpec& spec, const TaskContext& context, EntryLayout layout)
      : context_{context},
        time_column_{spec.order.front().column},
        width_{static_cast<int>(spec.input.size())},
        takes_rows_behind_{std::ranges::all_of(
            spec.calls, [](const OverCall& over) { return over.frame.start.has_value(); })},
        rows_at_a_time_{rows_at_a_time(spec, context)},
        last_turn_{layout.add<Millis>()},
        partitions_{spec, context, std::move(layout)},
        waiting_{context, with_turn(spec.input), width_, spec.partition} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    ColumnBuilder turns{turn_type(), batch.rows().bound()};
    WatermarkCursor watermark{batch, watermark_};
    const auto times = batch.column(time_column_).view<Timestamp>();
    Selection kept = batch.rows().filter([&](RowIndex row) {
      const Millis turn = std::max(times[row].millis, saturating_add(watermark.at(row), 1));
      turns.set<Timestamp>(row, {turn});
      return takes_rows_behind_ || turn == times[row].millis;
    });
    batch = keep_in_time(batch, std::move(kept), context_);
    std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
    columns.push_back(std::move(turns).finish());
    waiting_.add(batch.with_columns(std::move(columns)));
    return {};
  }

  Output on_watermark(Millis watermark) override {
    watermark_ = watermark;
    Output released = waiting_.release(watermark);
    while (const std::optional<Batch> batch = released.next()) {
      const auto turns = batch->column(width_).view<Timestamp>();
      for (RowIndex first = 0, end = 0; first < batch->size(); first = end) {
        end = first + std::min(rows_at_a_time_, batch->size() - first);
        while (end < batch->size() && turns[end] == turns[end - 1]) ++end;
        co_yield compute(batch->slice(first, end - first));
      }
    }
    partitions_.expire(watermark);
  }

private:
  static std::vector<Type> with_turn(std::vector<Type> types) {
    types.push_back(turn_type());
    return types;
  }

  /// The rows of whole turns, by turn and then by time.
  Batch in_order(const Batch& batch) const {
    const auto place_of = [turns = batch.column(width_).view<Timestamp>(),
                           times = batch.column(time_column_).view<Timestamp>()](RowIndex row) {
      return std::tuple{turns[row].millis, times[row].millis, row};
    };
    std::vector<RowIndex> rows = batch.rows().to_vector();
    if (rows.front() == 0 && std::ranges::is_sorted(rows, {}, place_of)) return batch;
    std::ranges::sort(rows, {}, place_of);
    return batch.gather(rows);
  }

  Batch compute(const Batch& released) {
    Batch batch = in_order(released);
    const std::span<const Entry> partitions = partitions_.locate(batch);
    const auto turns = batch.column(width_).view<Timestamp>();
    const auto times = batch.column(time_column_).view<Timestamp>();
    std::vector<WatermarkMark> marks;
    Millis previous_turn = start_of_time;
    RowIndex count = 0;
    places_.resize(batch.size());
    const Selection kept = batch.rows().filter([&](RowIndex row) {
      const Millis turn = turns[row].millis;
      RowPlace& place = places_[count];
      std::construct_at(&place, partitions[row], times[row].millis);
      if (place.time < turn) {
        if (!admit_behind(place, turn)) return false;
        if (marks.empty() || marks.back().watermark < turn - 1) marks.push_back({count, turn - 1});
      }
      place.ties = std::exchange(previous_turn, turn) == turn && places_[count - 1].time == place.time;
      place.partition[last_turn_] = turn;
      partitions_.note_row(place.partition, place.time);
      ++count;
      return true;
    });
    places_.resize(count);
    const bool has_late_rows = kept.size() < batch.size();
    batch = keep_in_time(batch.with_columns({batch.columns().begin(), batch.columns().end() - 1}), kept,
                         context_);
    if (has_late_rows) batch = batch.gather(kept.to_vector());
    return partitions_.compute(batch, places_).with_marks(std::move(marks));
  }

  /// Decides as if every watermark had been acted on at once, so that the size of batches does not matter.
  bool admit_behind(RowPlace& place, Millis turn) const {
    const std::optional<Millis> last = partitions_.last_time(place.partition);
    if (!last || place.partition[last_turn_] == turn) return true;
    place.starts_anew = partitions_.expiry(*last) < turn;
    return place.starts_anew || place.time > *last;
  }

  TaskContext context_;
  int time_column_;
  /// Of the input. While rows wait, their turn is one more column.
  int width_;
  bool takes_rows_behind_;
  RowIndex rows_at_a_time_;
  Slot<Millis> last_turn_;
  StreamPartitions partitions_;
  TimeOrderedRows waiting_;
  Millis watermark_ = start_of_time;
  std::vector<RowPlace> places_;
};

}  // namespace

OperatorFactory make_event_time_over(OverSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<EventTimeOver>(spec, context, EntryLayout{});
  };
}

}  // namespace weir
