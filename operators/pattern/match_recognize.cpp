#include "operators/pattern/match_recognize.hpp"

#include "operators/pattern/partitions.hpp"

namespace weir::pattern {
namespace {

/// A row must be settled before the next of its partition is tried, but partitions do not depend on each
/// other. So rows are tried in waves, each as long as no partition comes twice, and a condition is evaluated
/// once for a whole wave.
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
    const PackedRows& rows = packer_.pack(batch);
    const Millis now = clock_->now();

    for (RowIndex i = 0; i < batch.size(); ++i) {
      if (partitions_.in_trial(entries_[i]) || trials_.size() >= max_attempts) settle_wave();
      if (measures_.size() >= max_rows_) co_yield measures_.take_values();
      const Millis time =
          spec_.time_column ? batch.column(*spec_.time_column).at<Timestamp>(batch.rows()[i]).millis : now;
      partitions_.offer(entries_[i], rows[i], time, verdicts_[i], trials_);
      wave_.push_back({entries_[i], time, trials_.size()});
    }
    settle_wave();
    partitions_.table().erase_if(entries_, [this](Entry entry) { return partitions_.unused(entry); });
    if (measures_.size() > 0) co_yield measures_.take_values();
  }

  Output on_watermark(Millis watermark) override { return spec_.time_column ? expire(watermark) : Output{}; }
  Output on_timer(Millis now) override { return spec_.time_column ? Output{} : expire(now); }
  Output on_end() override { return expire(end_of_time); }
  std::optional<Millis> next_timer() const override {
    return spec_.time_column ? std::nullopt : partitions_.table().next_timer();
  }

private:
  struct Offer {
    Entry partition;
    Millis time;
    size_t trials_end;
  };

  void settle_wave() {
    conditions_.decide(partitions_.automaton(), trials_);
    size_t first = 0;
    for (const Offer& offer : wave_) {
      partitions_.settle(offer.partition, std::span{trials_}.subspan(first, offer.trials_end - first),
                         offer.time);
      first = offer.trials_end;
    }
    wave_.clear();
    trials_.clear();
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
  std::vector<Offer> wave_;
  std::vector<Trial> trials_;
};

}  // namespace

OperatorFactory make_match_recognize(MatchSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<MatchRecognize>(context, spec);
  };
}

}  // namespace weir::pattern
