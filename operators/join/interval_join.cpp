#include <algorithm>
#include <array>

#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "operators/join/matcher.hpp"
#include "operators/late_rows.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

/// One input's rows under each key: a map from (time, arrival) to the count of matches and the row.
struct Side {
  Slot<Blob> rows;
  /// A row pairs with the other input's rows from its time plus `earliest` to its time plus `latest`.
  Millis earliest;
  Millis latest;

  /// Whether a row that finds no partner is emitted when it expires.
  bool keeps_unmatched;
  /// Where nothing waits for a row's removal, that of a key's later rows is put off to a multiple of this, so
  /// that one timer serves many. The first goes on time, or quiet keys would all be freed in bursts.
  Millis removal_step;

  /// The watermark at which no more partners can come.
  Millis expiry(Millis time) const { return saturating_add(saturating_add(time, latest), 1); }
  Millis removal(Millis time) const {
    const Millis due = expiry(time);
    if (keeps_unmatched || removal_step <= 1) return due;
    return saturating_add(due, removal_step - floor_mod(due, removal_step));
  }
};

Side make_side(Port port, JoinKind kind, const JoinInterval& interval, EntryLayout& layout) {
  return {.rows = layout.add<Blob>(),
          .earliest = port == Port::left ? -interval.most : interval.least,
          .latest = port == Port::left ? -interval.least : interval.most,
          .keeps_unmatched = keeps_unmatched(kind, port),
          .removal_step = interval.event_time ? (interval.most / 4) - (interval.least / 4) : 0};
}

Millis time_of(BlobSortedMap::Item stored) { return IntegerKey<2>::part(stored.key(), 0); }
uint32_t* matches_of(BlobSortedMap::Item stored) { return reinterpret_cast<uint32_t*>(stored.value_bytes()); }
std::string_view row_of(BlobSortedMap::Item stored) { return stored.value().substr(sizeof(uint32_t)); }

class IntervalJoin final : public Operator {
public:
  IntervalJoin(TaskContext context, const JoinSpec& spec, JoinInterval interval, EntryLayout layout = {})
      : context_{std::move(context)},
        interval_{interval},
        sides_{make_side(Port::left, spec.kind, interval, layout),
               make_side(Port::right, spec.kind, interval, layout)},
        arrivals_{layout.add<int64_t>()},
        state_{&context_.state->add(std::move(layout))},
        matcher_{spec, Matcher::Padding::deferred, context_.max_rows} {}

  Output on_changes(Port port, Batch batch) override {
    const Selection keyed = matcher_.rows_with_keys(port, batch);
    if (side(port).keeps_unmatched) {
      const PackedRows& keyless = packer_.pack(batch.select(batch.rows().without(keyed)));
      for (size_t i = 0; i < keyless.size(); ++i) matcher_.add_unmatched(port, keyless[i]);
    }
    batch = batch.select(keyed);
    keys_.assign(batch.columns_at(matcher_.spec().input(port).key), batch.rows());
    state_->find_or_add(keys_, entries_);
    read_times(port, batch);
    co_yield probe(port, batch);
    store_rows(port, batch);
    state_->erase_if(entries_, [](Entry key) { return !key.timer(); });
    co_yield matcher_.unmatched().take();
  }

  Output on_watermark(Millis watermark) override {
    if (!interval_.event_time && watermark != end_of_time) return {};
    return expire(watermark_ = watermark);
  }

  /// A stored row may be emitted until it expires.
  Millis output_watermark(Millis input) const override {
    if (input == end_of_time) return input;
    return saturating_add(input, -1 - std::max({sides_[0].latest, sides_[1].latest, Millis{0}}));
  }

  std::optional<Millis> next_timer() const override {
    return interval_.event_time ? std::nullopt : state_->next_timer();
  }
  Output on_timer(Millis now) override { return interval_.event_time ? Output{} : expire(now); }

private:
  struct Arrival {
    Millis time;
    Millis watermark;
  };

  const Side& side(Port port) const { return sides_[static_cast<size_t>(port)]; }

  void read_times(Port port, const Batch& batch) {
    if (!interval_.event_time) {
      const Millis now = context_.clock->now();
      times_.assign(batch.size(), {now, now});
      return;
    }
    const int column = port == Port::left ? interval_.event_time->left : interval_.event_time->right;
    const ColumnView<Timestamp> times = batch.column(column).view<Timestamp>();
    WatermarkCursor watermarks{batch, watermark_};
    times_.clear();
    for (const RowIndex row : batch.rows()) times_.push_back({times[row].millis, watermarks.at(row)});
  }

  Output probe(Port port, Batch batch) {
    const Side& other = side(opposite(port));
    matcher_.begin(port, batch);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const auto [time, watermark] = times_[i];
      // Rows that have expired may still be stored, but must not be found.
      const Millis earliest =
          std::max(saturating_add(time, side(port).earliest), saturating_add(watermark, -other.latest));
      const Millis latest = saturating_add(time, side(port).latest);
      BlobSortedMap::Item stored =
          BlobSortedMap{entries_[i][other.rows]}.lower_bound(IntegerKey{earliest}.view());
      for (; stored && time_of(stored) <= latest; ++stored) {
        matcher_.add(batch.rows()[i], {row_of(stored), 1, matches_of(stored)});
        if (matcher_.full()) co_yield matcher_.take();
      }
      matcher_.end_row(batch.rows()[i]);
    }
    co_yield matcher_.take();
  }

  void store_rows(Port port, const Batch& batch) {
    const PackedRows& rows = packer_.pack(batch);
    std::vector<RowIndex> late_rows;
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const auto [time, watermark] = times_[i];
      const uint32_t matches = matcher_.matches(batch.rows()[i]);
      const Entry key = entries_[i];
      if (side(port).expiry(time) > watermark) {
        BlobSortedMap{key[side(port).rows]}.insert(IntegerKey{time, key[arrivals_]++}.view(),
                                                   bytes_of(matches), rows[i]);
        state_->set_timer_by(key, side(port).expiry(time));
      } else if (!side(port).keeps_unmatched) {
        if (time < watermark && side(opposite(port)).expiry(time + side(port).latest) <= watermark)
          late_rows.push_back(batch.rows()[i]);
      } else if (matches == 0) {
        matcher_.add_unmatched(port, rows[i]);
      }
    }
    drop_late(batch, late_rows, context_);
  }

  Output expire(Millis watermark) {
    while (const auto due = state_->pop_due(watermark)) {
      for (const Port port : {Port::left, Port::right}) {
        BlobSortedMap rows{due->entry[side(port).rows]};
        if (!side(port).keeps_unmatched && !rows.empty() &&
            side(port).expiry(time_of(rows.last())) <= watermark)
          due->entry[side(port).rows].clear();
        BlobSortedMap::Item oldest = rows.first();
        for (; oldest && side(port).expiry(time_of(oldest)) <= watermark; oldest = rows.erase(oldest)) {
          if (*matches_of(oldest) > 0 || !side(port).keeps_unmatched) continue;
          matcher_.add_unmatched(port, row_of(oldest));
          if (matcher_.unmatched().full()) co_yield matcher_.unmatched().take();
        }
        if (oldest) state_->set_timer_by(due->entry, side(port).removal(time_of(oldest)));
      }
      if (!due->entry.timer()) state_->erase(due->entry);
    }
    co_yield matcher_.unmatched().take();
  }

  TaskContext context_;
  JoinInterval interval_;
  std::array<Side, 2> sides_;
  Slot<int64_t> arrivals_;
  /// Invariant: a key has a timer while it has rows, no later than the first of them is to be removed.
  KeyedState* state_;
  Matcher matcher_;
  Millis watermark_ = start_of_time;

  Keys keys_;
  RowPacker packer_{Packing::tight};
  std::vector<Entry> entries_;
  std::vector<Arrival> times_;
};

}  // namespace

OperatorFactory make_interval_join(JoinSpec spec, JoinInterval interval) {
  return [spec = std::move(spec), interval](const TaskContext& context) {
    return std::make_unique<IntervalJoin>(context, spec, interval);
  };
}

}  // namespace weir
