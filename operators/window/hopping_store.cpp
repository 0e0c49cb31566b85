#include <string>

#include "expressions/aggregates/functions.hpp"
#include "operators/window/sliced_store.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"

namespace weir {
namespace {

/// Whether a slice can be taken out of a window again, exactly and with no more state than it has anyway.
bool can_subtract(const AggregateCall& call, Removal removal) {
  if (call.user != nullptr) return false;
  if (call.distinct) return true;
  switch (what_is_kept(call)) {
    case Keeps::total: return !call.type.is_floating();
    case Keeps::one_value: return removal == Removal::any;
    default: return true;
  }
}

AggregatorSpec part_of(AggregatorSpec spec, bool subtracted) {
  std::erase_if(spec.calls,
                [&](const AggregateCall& call) { return can_subtract(call, spec.removal) != subtracted; });
  if (subtracted) spec.removal = Removal::any;
  return spec;
}

/// A key has one window that moves along: slices enter it, and later leave. Each slice is merged a bounded
/// number of times, however many windows hold it.
///
/// Most aggregates subtract a slice that leaves. The others, such as MIN, are folded: each of the window's
/// older slices has a fold of itself and the older slices after it, and the window holds the merge of the
/// newer ones. The result is the oldest fold and that merge. When the folds run out, all slices get one.
class HoppingStore final : public SlicedStore {
public:
  HoppingStore(const WindowStoreSpec& spec, StateStore& state, EntryLayout layout)
      : SlicedStore{spec},
        subtracted_{part_of(spec.aggregates, true), layout},
        folded_{part_of(spec.aggregates, false), layout},
        has_entered_{layout.add<bool>()},
        slices_{&state.add(layout)},
        folds_{&state.add(layout)},
        results_{layout},
        needs_folding_{layout.add<bool>()},
        members_{layout.add<Blob>()},
        windows_{&state.add(layout)} {
    for (const AggregateCall& call : spec.aggregates.calls)
      is_folded_.push_back(!can_subtract(call, spec.aggregates.removal));
    has_folds_ = std::ranges::count(is_folded_, true) > 0;
  }

  std::vector<RowIndex> add(const Arrivals& arrivals) override {
    const Placed placed = place(arrivals);
    const Steps& steps = locate(*slices_, arrivals.batch, placed.rows, placed.slice_ends);
    for (const Entry slice : steps.entries) {
      if (slice.timer() || slice[has_entered_]) continue;
      slices_->set_timer(slice,
                         shape().end_after(std::max(suffix_of(slice.key()) - 1, arrivals.closed.back())));
    }
    subtracted_.run(arrivals.batch.columns(), steps);
    folded_.run(arrivals.batch.columns(), steps);
    if (!placed.behind.empty()) add_to_windows(arrivals.batch, steps);
    return placed.late;
  }

  std::optional<Millis> next_due() const override { return earliest_timer(*slices_, *windows_); }

  ClosedWindows take(Millis /*closed*/, RowIndex limit) override {
    const Millis end = *next_due();
    enter_slices(end);
    const std::vector<Entry> due = pop_due(*windows_, end, limit);
    ClosedWindows windows = windows_ending(end, due, report(due));
    move_on(due, end);
    return windows;
  }

private:
  static Millis end_of(BlobSortedMap::Item member) { return IntegerKey<1>::part(member.key(), 0); }
  BlobSortedMap members_of(Entry window) const { return BlobSortedMap{window[members_]}; }
  Key key_of(Entry window, BlobSortedMap::Item member) {
    return with_suffix(window.key(), end_of(member), key_);
  }

  /// Repeats the steps for slices that are in their window already.
  void add_to_windows(const Batch& batch, const Steps& slice_steps) {
    Steps steps;
    const Entry* next = slice_steps.entries.data();
    Selection rows = slice_steps.rows.filter([&](RowIndex /*row*/) {
      const Entry slice = *next++;
      if (!slice[has_entered_]) return false;
      steps.entries.push_back(windows_->find_or_add(without_suffix(slice.key())));
      return steps.entries.back()[needs_folding_] = true;
    });
    weigh(steps, batch, std::move(rows));
    subtracted_.run(batch.columns(), steps);
  }

  void enter_slices(Millis end) {
    Merges merges;
    const std::vector<Entry> slices = pop_due(*slices_, end);
    prefetch(*windows_, slices, [](Entry slice) { return without_suffix(slice.key()).hash; });
    for (const Entry slice : slices) {
      const Entry window = windows_->find_or_add(without_suffix(slice.key()));
      const IntegerKey slice_end{suffix_of(slice.key())};
      if (members_of(window).insert(slice_end.view(), {}).first.next()) window[needs_folding_] = true;
      slice[has_entered_] = true;
      windows_->set_timer_by(window, end);
      merges.push(window, slice);
    }
    subtracted_.merge(merges);
    folded_.merge(merges);
  }

  void fold(std::span<const Entry> windows) {
    std::vector<Entry> outdated;
    Merges merges;
    for (const Entry window : windows) {
      if (!std::exchange(window[needs_folding_], false)) continue;
      outdated.push_back(window);
      Entry later;
      for (auto member = members_of(window).last(); member; member = member.previous()) {
        const Key key = key_of(window, member);
        const Entry fold = outdated.emplace_back(folds_->find_or_add(key));
        merges.push(fold, slices_->find(key));
        if (later) merges.push(fold, later);
        later = fold;
      }
    }
    folded_.clear(outdated);
    folded_.merge(merges);
  }

  std::vector<Column> report_folded(std::span<const Entry> windows) {
    fold(windows);
    std::vector<Entry> results;
    Merges merges;
    for (const Entry window : windows) {
      const Entry result = results.emplace_back(results_.find_or_add(window.key()));
      if (const Entry oldest = folds_->find(key_of(window, members_of(window).first())))
        merges.push(result, oldest);
      merges.push(result, window);
    }
    folded_.merge(merges);
    std::vector<Column> columns = folded_.report(results);
    for (const Entry result : results) results_.erase(result);
    return columns;
  }

  std::vector<Column> report(std::span<const Entry> windows) {
    std::vector<Column> subtracted = subtracted_.report(windows);
    if (!has_folds_) return subtracted;
    const std::vector<Column> folded = report_folded(windows);
    std::vector<Column> columns;
    columns.reserve(is_folded_.size());
    auto next_subtracted = subtracted.cbegin();
    auto next_folded = folded.cbegin();
    for (const bool is_folded : is_folded_) columns.push_back(*(is_folded ? next_folded : next_subtracted)++);
    return columns;
  }

  /// Frees the slices that no window after `end` holds, and the windows that are left with none.
  void move_on(std::span<const Entry> windows, Millis end) {
    const Millis next_start = shape().start_of(end + shape().step);
    prefetch(*slices_, windows, [this](Entry window) {
      return refine_hash(window.key().hash, end_of(members_of(window).first()));
    });
    Merges leaving;
    for (const Entry window : windows) {
      BlobSortedMap members = members_of(window);
      const bool ends = end_of(members.last()) <= next_start;
      for (auto member = members.first(); member && end_of(member) <= next_start;
           member = members.erase(member)) {
        const Key key = key_of(window, member);
        ends ? slices_->erase(slices_->find(key)) : leaving.push(window, slices_->find(key));
        if (has_folds_) drop_fold(window, key);
      }
      ends ? windows_->erase(window) : windows_->set_timer(window, end + shape().step);
    }
    subtracted_.merge(leaving, -1);
    for (const Entry slice : leaving.from) slices_->erase(slice);
  }

  void drop_fold(Entry window, Key slice) {
    if (const Entry fold = folds_->find(slice)) {
      folds_->erase(fold);
    } else {
      window[needs_folding_] = true;
    }
  }

  Aggregator subtracted_;
  Aggregator folded_;
  Slot<bool> has_entered_;
  KeyedState* slices_;
  KeyedState* folds_;
  /// Scratch space: empty between calls.
  KeyedState results_;
  Slot<bool> needs_folding_;
  /// The ends of the slices in a window.
  Slot<Blob> members_;
  KeyedState* windows_;
  /// For each call.
  std::vector<bool> is_folded_;
  bool has_folds_;
  std::string key_;
};

}  // namespace

std::unique_ptr<WindowStore> make_hopping_store(const WindowStoreSpec& spec, StateStore& state) {
  return std::make_unique<HoppingStore>(spec, state, EntryLayout::never_expiring());
}

}  // namespace weir
