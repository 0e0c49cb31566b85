#include <string>

#include "operators/window/sliced_store.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// A key has a total for each period. When a step closes, its slice is merged into the total and freed.
class CumulativeStore final : public SlicedStore {
public:
  CumulativeStore(const WindowStoreSpec& spec, StateStore& state, EntryLayout layout)
      : SlicedStore{spec},
        aggregator_{spec.aggregates, layout},
        slices_{&state.add(layout)},
        totals_{&state.add(layout)} {}

  std::vector<RowIndex> add(const Arrivals& arrivals) override {
    const Placed placed = place(arrivals);
    const Steps& steps =
        locate(*slices_, arrivals.batch, placed.rows.without(placed.behind), placed.slice_ends);
    for (const Entry slice : steps.entries) {
      if (!slice.timer()) slices_->set_timer(slice, suffix_of(slice.key()));
    }
    aggregator_.run(arrivals.batch.columns(), steps);
    if (!placed.behind.empty())
      add_to_totals(arrivals.batch, placed, shape().end_after(arrivals.closed.back()));
    return placed.late;
  }

  std::optional<Millis> next_due() const override { return earliest_timer(*slices_, *totals_); }

  ClosedWindows take(Millis /*closed*/, RowIndex limit) override {
    const Millis end = *next_due();
    const Millis period_end = shape().last_end(end - 1);
    merge_slices(end, period_end);
    const std::vector<Entry> due = pop_due(*totals_, end, limit);
    ClosedWindows windows = windows_ending(end, due, aggregator_.report(due));
    for (const Entry total : due) {
      end == period_end ? totals_->erase(total) : totals_->set_timer(total, end + shape().step);
    }
    return windows;
  }

private:
  /// For rows whose slice has been merged, all of which are in the period of the next window.
  void add_to_totals(const Batch& batch, const Placed& placed, Millis next_end) {
    const Column period_end = constant<int64_t>(Type::bigint(), shape().last_end(next_end - 1));
    const Steps& steps = locate(*totals_, batch, placed.behind, period_end);
    for (const Entry total : steps.entries) totals_->set_timer_by(total, next_end);
    aggregator_.run(batch.columns(), steps);
  }

  void merge_slices(Millis end, Millis period_end) {
    Merges merges;
    for (const Entry slice : pop_due(*slices_, end)) {
      const Entry total = totals_->find_or_add(with_suffix(without_suffix(slice.key()), period_end, key_));
      totals_->set_timer_by(total, end);
      merges.push(total, slice);
    }
    aggregator_.merge(merges);
    for (const Entry slice : merges.from) slices_->erase(slice);
  }

  Aggregator aggregator_;
  KeyedState* slices_;
  KeyedState* totals_;
  std::string key_;
};

}  // namespace

std::unique_ptr<WindowStore> make_cumulative_store(const WindowStoreSpec& spec, StateStore& state) {
  return std::make_unique<CumulativeStore>(spec, state, EntryLayout{});
}

}  // namespace weir
