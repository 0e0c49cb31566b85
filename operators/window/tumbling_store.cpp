#include "operators/window/sliced_store.hpp"

namespace weir {
namespace {

/// Each slice is a window.
class TumblingStore final : public SlicedStore {
public:
  TumblingStore(const WindowStoreSpec& spec, StateStore& state, EntryLayout layout)
      : SlicedStore{spec}, aggregator_{spec.aggregates, layout}, windows_{&state.add(layout)} {}

  std::vector<RowIndex> add(const Arrivals& arrivals) override {
    const Placed placed = place(arrivals);
    const Steps& steps = locate(*windows_, arrivals.batch, placed.rows, placed.slice_ends);
    for (const Entry window : steps.entries) {
      if (!window.timer()) windows_->set_timer(window, suffix_of(window.key()));
    }
    aggregator_.run(arrivals.batch.columns(), steps);
    return placed.late;
  }

  std::optional<Millis> next_due() const override { return windows_->next_timer(); }

  ClosedWindows take(Millis closed, RowIndex limit) override {
    const std::vector<Entry> due = pop_due(*windows_, closed, limit);
    ClosedWindows windows = windows_of(due, aggregator_.report(due));
    for (const Entry window : due) {
      windows.ends.push_back(suffix_of(window.key()));
      windows.starts.push_back(windows.ends.back() - shape().size);
      windows_->erase(window);
    }
    return windows;
  }

private:
  Aggregator aggregator_;
  KeyedState* windows_;
};

}  // namespace

std::unique_ptr<WindowStore> make_tumbling_store(const WindowStoreSpec& spec, StateStore& state) {
  return std::make_unique<TumblingStore>(spec, state, EntryLayout{});
}

}  // namespace weir
