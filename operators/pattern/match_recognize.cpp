#include "operators/pattern/match_recognize.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "operators/pattern/partitions.hpp"

namespace weir::pattern {
namespace {

/// A row must be settled before the next of its partition is tried, but partitions do not depend on each
/// other. So a batch is tried in waves, each with the next row of every partition, and a condition is
/// evaluated once for a whole wave.
class MatchRecognize final : public Operator {
public:
  MatchRecognize(const TaskContext& context, MatchSpec spec)
      : spec_{std::move(spec)},
        clock_{context.clock},
        max_rows_{context.max_rows},
        partitions_{spec_, *context.state, conditions_.ignore_history(), measures_} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(spec_.key), batch.rows());
    partitions_.table().find_or_add(keys_, entries_);
    conditions_.judge_rows(batch, verdicts_);
    packer_.pack(batch);
    const Millis now = clock_->now();
    for (next_in_partition_.clear(); next_in_partition_.size() < batch.size();) {
      try_in_waves(batch, link_next_run(), now);
      if (measures_.size() >= max_rows_) co_yield matches_in_order();
    }
    partitions_.table().erase_if(entries_, [this](Entry entry) { return partitions_.unused(entry); });
    if (measures_.size() > 0) co_yield matches_in_order();
  }

  Output on_watermark(Millis watermark) override { return spec_.time_column ? expire(watermark) : Output{}; }
  Output on_timer(Millis now) override { return spec_.time_column ? Output{} : expire(now); }
  Output on_end() override { return expire(end_of_time); }
  std::optional<Millis> next_timer() const override {
    return spec_.time_column ? std::nullopt : partitions_.table().next_timer();
  }

private:
  /// The position of a row, and the number of a match that it brought out.
  using Cause = std::pair<RowIndex, RowIndex>;
  struct Offer {
    /// In the batch.
    RowIndex position;
    Millis time;
    size_t trials_end;
  };

  /// Extends `next_in_partition_` by a run of rows, and gives the position of its first row of each
  /// partition. A run's matches wait for its end, so it stops once its partitions have many attempts that
  /// could match.
  std::vector<RowIndex> link_next_run() {
    std::vector<RowIndex> firsts;
    last_by_partition_.clear();
    size_t attempts = 0;
    for (auto i = static_cast<RowIndex>(next_in_partition_.size());
         i < entries_.size() && attempts < max_rows_; ++i) {
      next_in_partition_.push_back(no_row);
      const auto [last, is_new] = last_by_partition_.try_emplace(entries_[i].id(), i);
      if (is_new) {
        firsts.push_back(i);
        attempts += partitions_.attempts_of(entries_[i]).size();
      } else {
        next_in_partition_[std::exchange(last->second, i)] = i;
      }
    }
    return firsts;
  }

  void try_in_waves(const Batch& batch, std::vector<RowIndex> wave, Millis now) {
    for (; !wave.empty(); std::erase(wave, no_row)) {
      for (RowIndex& position : wave) {
        const RowIndex i = std::exchange(position, next_in_partition_[position]);
        const Millis time =
            spec_.time_column ? batch.column(*spec_.time_column).at<Timestamp>(batch.rows()[i]).millis : now;
        partitions_.offer(entries_[i], packer_.rows()[i], time, verdicts_[i], trials_);
        note_cause_of_matches(i);
        offers_.push_back({i, time, trials_.size()});
        if (trials_.size() >= max_attempts) settle_offers();
      }
      settle_offers();
    }
  }

  void settle_offers() {
    conditions_.decide(partitions_.automaton(), trials_);
    size_t first = 0;
    for (const Offer& offer : offers_) {
      partitions_.settle(entries_[offer.position],
                         std::span{trials_}.subspan(first, offer.trials_end - first), offer.time);
      note_cause_of_matches(offer.position);
      first = offer.trials_end;
    }
    offers_.clear();
    trials_.clear();
  }

  void note_cause_of_matches(RowIndex position) {
    while (causes_.size() < measures_.size()) causes_.emplace_back(position, causes_.size());
  }

  /// As if the rows had been tried one by one.
  Batch matches_in_order() {
    std::ranges::sort(causes_);
    std::vector<RowIndex> order(causes_.size());
    std::ranges::transform(causes_, order.begin(), &Cause::second);
    causes_.clear();
    return measures_.take_values().gather(order);
  }

  Output expire(Millis time) {
    while (const auto due = partitions_.table().pop_due(time)) {
      partitions_.expire(due->entry, due->time);
      if (partitions_.unused(due->entry)) partitions_.table().erase(due->entry);
      if (measures_.size() >= max_rows_) co_yield measures_.take_values();
    }
    if (measures_.size() > 0) co_yield measures_.take_values();
  }

  MatchSpec spec_;
  std::shared_ptr<const Clock> clock_;
  RowIndex max_rows_;
  Conditions conditions_{spec_};
  FormulaEvaluator measures_{spec_.measures, spec_};
  Partitions partitions_;

  Keys keys_;
  RowPacker packer_;
  std::vector<Entry> entries_;
  std::vector<Verdicts> verdicts_;
  std::vector<RowIndex> next_in_partition_;
  boost::unordered_flat_map<uint32_t, RowIndex> last_by_partition_;
  std::vector<Cause> causes_;
  std::vector<Offer> offers_;
  std::vector<Trial> trials_;
};

}  // namespace

OperatorFactory make_match_recognize(MatchSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<MatchRecognize>(context, spec);
  };
}

}  // namespace weir::pattern
