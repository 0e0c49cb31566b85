// Regular, batch and window joins. They differ only in when they give up on a key.
#include <array>

#include "operators/join/matcher.hpp"
#include "operators/late_rows.hpp"
#include "state/blob_map.hpp"
#include "state/blob_queue.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

struct JoinWindow {
  int end_key_part;
  WindowClock clock;
};

/// What is stored with each distinct row of a side that tallies.
struct Tally {
  uint32_t copies;
  uint32_t matches;
};

BlobMap tallies_in(Blob& rows) { return {rows, sizeof(Tally)}; }

/// One input's rows under each key: a plain queue where they are only ever appended and read.
struct Side {
  Side(const JoinSpec& spec, Port port, EntryLayout& layout)
      : rows{layout.add<Blob>()},
        tallies{spec.input(port).updating || counts_matches(spec.kind, port) || !emits_pairs(spec.kind)} {}

  Slot<Blob> rows;
  bool tallies;
};

/// What storing a change did.
enum class Effect : uint8_t {
  /// It retracted a row that was not there.
  none,
  /// The row has one copy more or less.
  copies,
  /// The row came or went.
  presence,
};

Effect store(const Side& side, Entry key, ChangeKind kind, std::string_view row) {
  if (!side.tallies) {
    BlobQueue{key[side.rows]}.push_back(row);
    return Effect::presence;
  }
  BlobMap rows = tallies_in(key[side.rows]);
  if (!is_retraction(kind))
    return ++rows.find_or_add(row).value<Tally>().copies == 1 ? Effect::presence : Effect::copies;
  const BlobMap::Item stored = rows.find(row);
  if (!stored) return Effect::none;
  if (--stored.value<Tally>().copies > 0) return Effect::copies;
  rows.erase(stored);
  return Effect::presence;
}

class HashJoin final : public Operator {
public:
  HashJoin(TaskContext context, const JoinSpec& spec, Matcher::Padding padding,
           std::optional<JoinWindow> window, EntryLayout layout = {})
      : context_{std::move(context)},
        closes_keys_{padding == Matcher::Padding::deferred},
        window_{std::move(window)},
        sides_{Side{spec, Port::left, layout}, Side{spec, Port::right, layout}},
        state_{&context_.state->add(std::move(layout))},
        matcher_{spec, padding, context_.max_rows} {}

  Output on_changes(Port port, Batch batch) override {
    if (window_) batch = without_late_rows(batch, watermark_, context_, closing_times(port, batch));
    const Selection keyed = matcher_.rows_with_keys(port, batch);
    if (!keeps_unmatched(kind(), port)) batch = batch.select(keyed);
    find_keys(port, batch);
    store_rows(port, batch);
    co_yield probe(port, batch, keyed);
    if (counts_matches(kind(), port)) store_matches(port, batch);
    if (batch.insert_only()) co_return;
    state_->erase_if(
        entries_, [this](Entry key) { return key[sides_[0].rows].empty() && key[sides_[1].rows].empty(); });
  }

  Output on_watermark(Millis watermark) override {
    watermark_ = watermark;
    while (const auto due = state_->pop_due(watermark)) {
      for (const Port port : {Port::left, Port::right}) {
        if (!keeps_unmatched(kind(), port)) continue;
        for (const BlobMap::Item row : tallies_in(due->entry[side(port).rows])) {
          const Tally tally = row.value<Tally>();
          for (uint32_t copy = 0; tally.matches == 0 && copy < tally.copies; ++copy)
            matcher_.add_unmatched(port, row.key());
          if (matcher_.unmatched().full()) co_yield matcher_.unmatched().take();
        }
      }
      state_->erase(due->entry);
    }
    co_yield matcher_.unmatched().take();
  }

private:
  JoinKind kind() const { return matcher_.spec().kind; }
  const Side& side(Port port) const { return sides_[static_cast<size_t>(port)]; }

  std::function<Millis(RowIndex)> closing_times(Port port, const Batch& batch) const {
    if (!window_) return [](RowIndex) { return end_of_time; };
    const Column& window_ends = batch.column(matcher_.spec().input(port).key[window_->end_key_part]);
    return [&clock = window_->clock, window_end = millis_in(window_ends)](RowIndex row) {
      return clock.closing_time(window_end(row));
    };
  }

  void find_keys(Port port, const Batch& batch) {
    keys_.assign(batch.columns_at(matcher_.spec().input(port).key), batch.rows());
    state_->find_or_add(keys_, entries_);
    if (!closes_keys_) return;
    const auto closing_time = closing_times(port, batch);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      if (!entries_[i].timer()) state_->set_timer(entries_[i], closing_time(batch.rows()[i]));
    }
  }

  void store_rows(Port port, const Batch& batch) {
    const PackedRows& rows = packer_.pack(batch);
    effects_.resize(batch.size());
    for (RowIndex i = 0; i < batch.size(); ++i) {
      effects_[i] = store(side(port), entries_[i], batch.kind(batch.rows()[i]), rows[i]);
    }
  }

  /// Whether a stored change can show in the output. Semi and anti joins ask only whether a right row exists.
  bool matters(Port port, Effect effect) const {
    return effect == Effect::presence ||
           (effect == Effect::copies && (emits_pairs(kind()) || port == Port::left));
  }

  Output probe(Port port, Batch batch, Selection keyed) {
    const Side& other = side(opposite(port));
    matcher_.begin(port, batch);
    auto next_keyed = keyed.begin();
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const RowIndex row = batch.rows()[i];
      const bool has_key = next_keyed != keyed.end() && *next_keyed == row;
      if (has_key) ++next_keyed;
      if (!matters(port, effects_[i])) continue;
      if (has_key && other.tallies) {
        for (const BlobMap::Item stored : tallies_in(entries_[i][other.rows])) {
          auto& tally = stored.value<Tally>();
          matcher_.add(
              row, {stored.key(), tally.copies, effects_[i] == Effect::presence ? &tally.matches : nullptr});
          if (matcher_.full()) co_yield matcher_.take();
        }
      } else if (has_key) {
        for (const std::string_view stored : BlobQueue{entries_[i][other.rows]}) {
          matcher_.add(row, {stored});
          if (matcher_.full()) co_yield matcher_.take();
        }
      }
      matcher_.end_row(row);
    }
    co_yield matcher_.take();
  }

  void store_matches(Port port, const Batch& batch) {
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const RowIndex row = batch.rows()[i];
      if (effects_[i] != Effect::presence || matcher_.matches(row) == 0) continue;
      if (const BlobMap::Item stored = tallies_in(entries_[i][side(port).rows]).find(packer_.rows()[i])) {
        stored.value<Tally>().matches = matcher_.matches(row);
      }
    }
  }

  TaskContext context_;
  bool closes_keys_;
  std::optional<JoinWindow> window_;
  std::array<Side, 2> sides_;
  KeyedState* state_;
  Matcher matcher_;
  Millis watermark_ = start_of_time;

  Keys keys_;
  RowPacker packer_;
  std::vector<Entry> entries_;
  std::vector<Effect> effects_;
};

OperatorFactory make_hash_join(JoinSpec spec, Matcher::Padding padding, std::optional<JoinWindow> window) {
  return [spec = std::move(spec), padding, window = std::move(window)](const TaskContext& context) {
    return std::make_unique<HashJoin>(context, spec, padding, window);
  };
}

}  // namespace

OperatorFactory make_regular_join(JoinSpec spec) {
  return make_hash_join(std::move(spec), Matcher::Padding::retractable, std::nullopt);
}

OperatorFactory make_batch_join(JoinSpec spec) {
  return make_hash_join(std::move(spec), Matcher::Padding::deferred, std::nullopt);
}

OperatorFactory make_window_join(JoinSpec spec, int window_end_key_part, WindowClock clock) {
  return make_hash_join(std::move(spec), Matcher::Padding::deferred,
                        JoinWindow{window_end_key_part, std::move(clock)});
}

}  // namespace weir
