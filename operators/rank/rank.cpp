#include "operators/rank/rank.hpp"

#include <algorithm>
#include <utility>

#include "operators/late_rows.hpp"
#include "operators/limit.hpp"
#include "operators/mark_carrier.hpp"
#include "operators/mini_batch_trigger.hpp"
#include "operators/rank/boards.hpp"
#include "operators/rank/new_leaders.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

std::vector<Type> output_types(const RankSpec& spec) {
  std::vector<Type> types = spec.types;
  if (spec.emit_rank) types.push_back(Type::bigint().not_null());
  return types;
}

Selection rows_at(const Selection& rows, const Selection& positions) {
  std::vector<RowIndex> picked = positions.to_vector();
  for (RowIndex& row : picked) row = rows[row];
  return Selection{std::move(picked)};
}

/// Output comes about in one of three ways. Where rows only join and leave the lead, the board says so
/// itself. Where they update a rank, a partition's leaders are saved before it changes, and compared with
/// the new ones after the update or the mini-batch; a lone insert just shifts them. Otherwise they are
/// emitted when the partition closes.
template <class Board>
class Rank final : public Operator {
public:
  Rank(TaskContext context, RankSpec spec, EntryLayout layout = {})
      : context_{std::move(context)},
        spec_{std::move(spec)},
        board_{spec_, layout},
        is_saved_{layout.add<bool>()},
        partitions_{&context_.state->add(std::move(layout))},
        sort_keys_{spec_.order},
        output_{output_types(spec_), context_.max_rows} {
    if (const auto* limits = std::get_if<MiniBatch>(&spec_.emission))
      mini_batch_.emplace(*limits, context_.clock);
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    if (window() != nullptr) batch = without_late_rows(batch, watermark_, context_, closing_times(batch));
    if (spec_.passing_windows) batch = without_passed_windows(batch);
    for (RowIndex first = 0; first < batch.size();) {
      const Batch piece = mini_batch_ ? mini_batch_->admit(batch, first) : batch;
      first += piece.size();
      co_yield apply_all(piece);
      if (!mini_batch_ || mini_batch_->is_full()) co_yield on_flush();
    }
  }

  Output on_watermark(Millis watermark) override {
    if (!emits_on_close()) co_return;
    watermark_ = watermark;
    while (const auto due = partitions_->pop_due(watermark)) {
      emit_changes(due->entry, {});
      partitions_->erase(due->entry);
      if (output_.full()) co_yield output_.take();
    }
    co_yield output_.take();
  }

  std::optional<Millis> next_timer() const override {
    return mini_batch_ ? mini_batch_->deadline() : std::nullopt;
  }
  Output on_timer(Millis now) override {
    return mini_batch_ && mini_batch_->is_due(now) ? on_flush() : Output{};
  }

  Output on_flush() override {
    while (!saved_.empty()) {
      emit_next_saved();
      if (output_.full()) co_yield output_.take();
    }
    partitions_->erase_if(maybe_empty_, [this](Entry partition) { return board_.is_empty(partition); });
    maybe_empty_.clear();
    while (const auto due = partitions_->pop_due(passed_)) partitions_->erase(due->entry);
    if (mini_batch_) mini_batch_->restart();
    if (!output_.empty()) co_yield output_.take();
  }

private:
  /// A stretch of `saved_rows_`.
  struct Leaders {
    size_t first = 0;
    size_t end = 0;
  };
  struct Saved {
    Entry partition;
    Leaders leaders;
  };

  const RankSpec::AtWindowClose* window() const {
    return std::get_if<RankSpec::AtWindowClose>(&spec_.emission);
  }
  bool emits_on_close() const {
    return window() != nullptr || std::holds_alternative<RankSpec::AtEnd>(spec_.emission);
  }

  auto closing_times(const Batch& batch) const {
    const auto& passing = spec_.passing_windows;
    return passing ? closing_time_in(batch.column(passing->end_column), passing->clock)
                   : closing_time_in(batch.column(window()->window_end_column), window()->clock);
  }

  /// Goes by the rows rather than by the clock alone, since they may have waited long behind a slow sink.
  Batch without_passed_windows(const Batch& batch) {
    const auto ends = closing_times(batch);
    Selection in_time = batch.rows().filter([&](RowIndex row) { return ends(row) > passed_; });
    const auto starts =
        closing_time_in(batch.column(spec_.passing_windows->start_column), spec_.passing_windows->clock);
    const Millis now = context_.clock->now();
    for (const RowIndex row : in_time)
      passed_ = std::max(passed_, std::min(starts(row), now) - RankSpec::PassingWindows::longest_lag);
    return keep_in_time(batch, std::move(in_time), context_);
  }

  void find_partitions(const Batch& batch) {
    keys_.assign(batch.columns_at(spec_.key), batch.rows());
    partitions_->find_or_add(keys_, entries_);
    if (!emits_on_close() && !spec_.passing_windows) return;
    const bool is_windowed = window() != nullptr || spec_.passing_windows;
    for (RowIndex i = 0; i < batch.size(); ++i) {
      if (entries_[i].timer()) continue;
      partitions_->set_timer(entries_[i], is_windowed ? closing_times(batch)(batch.rows()[i]) : end_of_time);
    }
  }

  void reserve(const Selection& contenders, const PackedRows& sort_keys, const PackedRows& rows) {
    if (contenders.empty()) return;
    contested_.clear();
    for (const RowIndex i : contenders) contested_.push_back(entries_[i]);
    board_.reserve(contested_, rows, sort_keys.bytes() / sort_keys.size());
  }

  int64_t last_rank_for(const Batch& batch, RowIndex row) const {
    if (!spec_.quota_column) return spec_.last;
    const Column& quotas = batch.column(*spec_.quota_column);
    return quotas.is_null(row) ? 0 : std::clamp<int64_t>(quotas.at<int64_t>(row), 0, spec_.last);
  }

  Output apply_all(Batch batch) {
    find_partitions(batch);
    const PackedRows& sort_keys = sort_keys_.pack(batch);
    const Selection contenders = board_.contenders(entries_, sort_keys);
    const PackedRows& rows = rows_.pack(batch.columns(), rows_at(batch.rows(), contenders));
    reserve(contenders, sort_keys, rows);
    MarkCarrier marks{batch};
    size_t packed = 0;
    for (const RowIndex i : contenders) {
      const RowIndex row = batch.rows()[i];
      marks.note(row, output_.size());
      apply(entries_[i], {batch.kind(row), sort_keys[i], rows[packed++], last_rank_for(batch, row)});
      if (batch.kind(row) == ChangeKind::update_before) continue;
      while (!mini_batch_ && !saved_.empty()) emit_next_saved();
      if (output_.full()) co_yield marks.marked(output_.take());
    }
    if (!output_.empty()) co_yield marks.marked(output_.take());
  }

  void apply(Entry partition, const RankedChange& change) {
    const bool may_lead = board_.may_lead(partition, change);
    if (!may_lead && !spec_.updating_input) return;
    const bool emits_now = !emits_on_close();
    if (emits_now && may_lead && spec_.updates_by_rank()) {
      if (mini_batch_ || spec_.updating_input) {
        save_leaders(partition);
      } else {
        emit_shifts(partition, change);
      }
    }
    board_.apply(partition, change, emits_now && !spec_.updates_by_rank() ? &output_ : nullptr);
    if (board_.is_empty(partition)) maybe_empty_.push_back(partition);
  }

  void for_each_visible(Entry partition, auto visit) const {
    int64_t rank = 0;
    board_.for_each_leader(partition, [&](std::string_view /*sort_key*/, std::string_view row) {
      if (++rank >= spec_.first) visit(row);
    });
  }

  /// A new row takes the rank of the first leader that it beats, which takes that of the next, and so on.
  void emit_shifts(Entry partition, const RankedChange& change) {
    std::string_view taker = change.row;
    bool is_placed = false;
    int64_t rank = 1;
    board_.for_each_leader(partition, [&](std::string_view sort_key, std::string_view row) {
      is_placed = is_placed || beats(change.sort_key, sort_key, spec_.newest_first);
      if (is_placed) emit_update(row, std::exchange(taker, row), rank);
      ++rank;
    });
    if (board_.has_room(partition, change)) emit(ChangeKind::insert, taker, rank);
  }

  void save_leaders(Entry partition) {
    if (std::exchange(partition[is_saved_], true)) return;
    const size_t first = saved_rows_.size();
    for_each_visible(partition, [this](std::string_view row) {
      saved_rows_.append(row);
      saved_rows_.end_row();
    });
    saved_.push_back({partition, {first, saved_rows_.size()}});
  }

  void emit_next_saved() {
    const Saved& saved = saved_[emitted_++];
    saved.partition[is_saved_] = false;
    constexpr size_t distance = 4;
    if (emitted_ + (2 * distance) < saved_.size()) {
      prefetch(&saved_[emitted_ + (2 * distance)].partition[is_saved_]);
      board_.prefetch(saved_[emitted_ + distance].partition);
    }
    emit_changes(saved.partition, saved.leaders);
    if (emitted_ < saved_.size()) return;
    saved_.clear();
    saved_rows_.clear();
    emitted_ = 0;
  }

  void emit_changes(Entry partition, Leaders before) {
    int64_t rank = spec_.first;
    size_t old = before.first;
    for_each_visible(partition, [&](std::string_view row) {
      if (old >= before.end) {
        emit(ChangeKind::insert, row, rank);
      } else {
        emit_update(saved_rows_[old], row, rank);
      }
      ++old;
      ++rank;
    });
    for (; old < before.end; ++old) emit(ChangeKind::remove, saved_rows_[old], rank++);
  }

  void emit_update(std::string_view before, std::string_view after, int64_t rank) {
    if (before == after) return;
    if (spec_.emit_update_before) emit(ChangeKind::update_before, before, rank);
    emit(ChangeKind::update_after, after, rank);
  }

  void emit(ChangeKind kind, std::string_view row, int64_t rank) {
    if (rank < spec_.first) return;
    if (spec_.emit_rank) {
      output_.add_numbered(kind, row, rank);
    } else {
      output_.add(kind, row);
    }
  }

  TaskContext context_;
  RankSpec spec_;
  Board board_;
  Slot<bool> is_saved_;
  KeyedState* partitions_;
  Millis watermark_ = start_of_time;
  /// The processing time up to which windows take no more rows.
  Millis passed_ = start_of_time;

  Keys keys_;
  std::vector<Entry> entries_;
  std::vector<Entry> contested_;
  SortKeyPacker sort_keys_;
  RowPacker rows_{spec_.updating_input ? Packing::comparable : Packing::tight};
  PackedChanges output_;

  std::vector<Saved> saved_;
  PackedRows saved_rows_;
  size_t emitted_ = 0;
  std::vector<Entry> maybe_empty_;
  std::optional<MiniBatchTrigger> mini_batch_;
};

}  // namespace

OperatorFactory make_rank(RankSpec spec) {
  if (spec.last < std::max<int64_t>(spec.first, 1)) return make_limit(0, 0);
  const bool keeps_one = spec.last == 1 && !spec.quota_column && !spec.updating_input;
  if (keeps_one && !spec.emit_update_before && !spec.passing_windows &&
      std::holds_alternative<RankSpec::AfterEachRow>(spec.emission)) {
    return make_new_leaders(std::move(spec));
  }
  return [keeps_one, spec = std::move(spec)](const TaskContext& context) -> std::unique_ptr<Operator> {
    if (keeps_one) return std::make_unique<Rank<BestRow>>(context, spec);
    return std::make_unique<Rank<TopRows>>(context, spec);
  };
}

}  // namespace weir
