// Regular, batch and window joins. They differ only in when they give up on a key.
#include <algorithm>
#include <array>

#include "core/calendar.hpp"
#include "operators/join/join_backlog.hpp"
#include "operators/join/join_side.hpp"
#include "operators/late_rows.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

struct JoinWindow {
  int end_key_part;
  WindowClock clock;
};

using Effect = JoinSide::Effect;

class HashJoin final : public Operator {
public:
  HashJoin(TaskContext context, const JoinSpec& spec, Matcher::Padding padding,
           std::optional<JoinWindow> window, EntryLayout layout = {})
      : context_{std::move(context)},
        closes_keys_{padding == Matcher::Padding::deferred},
        window_{std::move(window)},
        sides_{JoinSide{spec, Port::left, layout, context_.clock->now()},
               JoinSide{spec, Port::right, layout, context_.clock->now()}},
        state_{&context_.state->add(std::move(layout))},
        backlogs_{JoinBacklog{context_, spec.left.types}, JoinBacklog{context_, spec.right.types}},
        matcher_{spec, padding, context_.max_rows} {}

  Output on_changes(Port port, Batch batch) override {
    if (window_) batch = without_late_rows(batch, watermark_, context_, closing_times(port, batch));
    const Selection keyed = matcher_.rows_with_keys(port, batch);
    if (!keeps_unmatched(kind(), port)) batch = batch.select(keyed);
    catch_up(opposite(port), batch);
    // Only rows under their keys can expire.
    if (const JoinInput& input = matcher_.spec().input(port); input.last_chance && !input.time_to_live) {
      put_off(port, batch, input.last_chance->column);
    } else {
      store_rows(port, batch);
    }
    co_yield probe(port, batch, keyed);
    if (counts_matches(kind(), port)) store_matches(port, batch);
    if (!batch.insert_only()) state_->erase_if(entries_, [this](Entry key) { return is_empty(key); });
    sweep_due_ += (batch.size() / 8) + 1;
    forget_unpairable();
  }

  void on_input_watermark(Port port, Millis watermark) override {
    const Port other = opposite(port);
    const std::optional<LastChance>& last_chance = matcher_.spec().input(other).last_chance;
    if (!last_chance) return;
    const Millis time = saturating_add(watermark, -last_chance->wait);
    unpairable_before_[static_cast<size_t>(other)] = time;
    backlog(other).forget_before(time);
  }

  Output on_watermark(Millis watermark) override {
    watermark_ = watermark;
    if (!closes_keys_) co_return;
    while (const auto due = state_->pop_due(watermark)) {
      for (const Port port : {Port::left, Port::right}) {
        if (!keeps_unmatched(kind(), port)) continue;
        for (JoinSide::Cursor rows = side(port).rows(due->entry); const auto stored = rows.next();) {
          if (*stored->matches == 0) matcher_.add_unmatched(port, stored->row, stored->copies);
          if (matcher_.unmatched().full()) co_yield matcher_.unmatched().take();
        }
      }
      state_->erase(due->entry);
    }
    co_yield matcher_.unmatched().take();
  }

  std::optional<Millis> next_timer() const override {
    return closes_keys_ ? std::nullopt : state_->next_timer();
  }

  Output on_timer(Millis now) override {
    if (closes_keys_) return {};
    while (const auto due = state_->pop_due(now)) {
      for (const Port port : {Port::left, Port::right}) {
        const std::optional<TimeToLive>& life = matcher_.spec().input(port).time_to_live;
        if (!life) continue;
        if (const auto oldest = side(port).forget_until(due->entry, now - life->least))
          expire_later(due->entry, *life, *oldest);
      }
      if (is_empty(due->entry)) state_->erase(due->entry);
    }
    return {};
  }

private:
  JoinKind kind() const { return matcher_.spec().kind; }
  JoinSide& side(Port port) { return sides_[static_cast<size_t>(port)]; }
  JoinBacklog& backlog(Port port) { return backlogs_[static_cast<size_t>(port)]; }

  bool is_empty(Entry key) const { return sides_[0].is_empty(key) && sides_[1].is_empty(key); }

  /// Waiting as long as allowed lets one visit to a busy key forget many rows.
  void expire_later(Entry key, TimeToLive life, Millis written) {
    state_->set_timer_by(key, saturating_add(written, life.most));
  }

  /// Keys take turns, since their timers may be busy with the time to live.
  void forget_unpairable() {
    if (!matcher_.spec().left.last_chance && !matcher_.spec().right.last_chance) return;
    constexpr size_t keys_at_a_time = 16;
    while (swept_ < sweep_due_) {
      swept_ += keys_at_a_time;
      for (const Entry key : state_->next_in_turn(keys_at_a_time)) {
        swept_ += sides_[0].forget_unpairable(key, unpairable_before_[0]);
        swept_ += sides_[1].forget_unpairable(key, unpairable_before_[1]);
        if (is_empty(key)) state_->erase(key);
      }
    }
  }

  std::function<Millis(RowIndex)> closing_times(Port port, const Batch& batch) const {
    if (!window_) return [](RowIndex) { return end_of_time; };
    const Column& window_ends = batch.column(matcher_.spec().input(port).key[window_->end_key_part]);
    return closing_time_in(window_ends, window_->clock);
  }

  const Keys& keys_of(Port port, const Batch& batch) {
    keys_.assign(batch.columns_at(matcher_.spec().input(port).key), batch.rows());
    return keys_;
  }

  /// Stores those rows of an input's backlog that a batch of the other input may ask for.
  void catch_up(Port port, const Batch& asking) {
    if (backlog(port).empty() || asking.empty()) return;
    Output taken = backlog(port).take(keys_of(opposite(port), asking));
    while (const std::optional<Batch> rows = taken.next()) store_rows(port, *rows);
  }

  /// As `store_rows`, but into the backlog, so a key may have no entry.
  void put_off(Port port, const Batch& batch, int time_column) {
    state_->find(keys_of(port, batch), entries_);
    effects_.assign(batch.size(), Effect::presence);
    backlog(port).add(batch, keys_, time_column);
  }

  void find_keys(Port port, const Batch& batch) {
    state_->find_or_add(keys_of(port, batch), entries_);
    if (!closes_keys_) return;
    const auto closing_time = closing_times(port, batch);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      if (!entries_[i].timer()) state_->set_timer(entries_[i], closing_time(batch.rows()[i]));
    }
  }

  void store_rows(Port port, const Batch& batch) {
    find_keys(port, batch);
    const Millis now = context_.clock->now();
    side(port).store(entries_, batch, now, effects_);
    sweep_due_ += 2 * size_t{batch.size()};
    const std::optional<TimeToLive>& life = matcher_.spec().input(port).time_to_live;
    if (!life || closes_keys_) return;
    for (const Entry key : entries_) expire_later(key, *life, now);
  }

  /// Whether a stored change can show in the output. Semi and anti joins ask only whether a right row exists.
  bool matters(Port port, Effect effect) const {
    return effect == Effect::presence ||
           (effect == Effect::copies && (emits_pairs(kind()) || port == Port::left));
  }

  Output probe(Port port, Batch batch, Selection keyed) {
    const JoinSide& other = side(opposite(port));
    matcher_.begin(port, batch);
    auto next_keyed = keyed.begin();
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const RowIndex row = batch.rows()[i];
      const bool has_key = next_keyed != keyed.end() && *next_keyed == row;
      if (has_key) ++next_keyed;
      if (!matters(port, effects_[i])) continue;
      if (has_key && entries_[i] && !other.is_empty(entries_[i])) {
        for (auto rows = other.rows(entries_[i]); auto stored = rows.next();) {
          if (effects_[i] != Effect::presence) stored->matches = nullptr;
          matcher_.add(row, *stored);
          if (matcher_.full()) co_yield matcher_.take();
        }
      }
      matcher_.end_row(row);
    }
    co_yield matcher_.take();
  }

  void store_matches(Port port, const Batch& batch) {
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const uint32_t matches = matcher_.matches(batch.rows()[i]);
      if (effects_[i] == Effect::presence && matches > 0) side(port).set_matches(entries_[i], i, matches);
    }
  }

  TaskContext context_;
  bool closes_keys_;
  std::optional<JoinWindow> window_;
  std::array<JoinSide, 2> sides_;
  /// Timers count event time if keys close, and otherwise processing time, for rows that expire.
  KeyedState* state_;
  /// Every join has them, so that its tables do not depend on what the planner can prove.
  std::array<JoinBacklog, 2> backlogs_;
  Matcher matcher_;
  Millis watermark_ = start_of_time;
  /// For each input, the time before which its rows have missed their last chance.
  std::array<Millis, 2> unpairable_before_{start_of_time, start_of_time};
  /// The keys and rows that `forget_unpairable` has looked at, and is to. It goes at twice the pace at which
  /// rows are stored, so it outruns them at a constant cost for each.
  size_t swept_ = 0;
  size_t sweep_due_ = 0;

  Keys keys_;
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
