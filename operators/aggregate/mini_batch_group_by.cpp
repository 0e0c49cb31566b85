#include <algorithm>

#include "operators/aggregate/group_rows.hpp"
#include "operators/aggregate/groups.hpp"
#include "operators/mini_batch_trigger.hpp"

namespace weir {
namespace {

/// Applies rows as they come, but emits only the net change of each group that a mini-batch has touched.
class MiniBatchGroupBy final : public Operator {
public:
  MiniBatchGroupBy(const GroupBySpec& spec, const TaskContext& context, EntryLayout layout)
      : is_touched_{layout.add<bool>()},
        groups_{spec, context, std::move(layout)},
        trigger_{*spec.mini_batch, context.clock},
        emit_update_before_{spec.emit_update_before},
        rows_at_a_time_{reports_at_a_time(spec.aggregates, context.max_rows)},
        changes_{group_row_types(types_at(spec.input, spec.keys), spec.aggregates), context.max_rows} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    for (RowIndex first = 0; first < batch.size();) {
      const Batch piece = trigger_.admit(batch, first);
      apply(piece);
      first += piece.size();
      if (trigger_.is_full()) co_yield on_flush();
    }
  }

  std::optional<Millis> next_timer() const override { return trigger_.deadline(); }
  Output on_timer(Millis now) override { return trigger_.is_due(now) ? on_flush() : Output{}; }

  Output on_flush() override {
    for (size_t first = 0; first < touched_.size(); first += rows_at_a_time_) {
      const size_t size = std::min<size_t>(rows_at_a_time_, touched_.size() - first);
      const PackedRows& results = packed_results(std::span{touched_}.subspan(first, size));
      for (size_t i = 0; i < size; ++i) {
        add_change(first + i, results[i]);
        if (changes_.full()) co_yield changes_.take();
      }
    }
    groups_.erase_empty();
    touched_.clear();
    existed_.clear();
    old_results_.clear();
    trigger_.restart();
    if (!changes_.empty()) co_yield changes_.take();
  }

private:
  const PackedRows& packed_results(std::span<const Entry> groups) {
    return packer_.pack(groups_.aggregator().report(groups),
                        Selection::all(static_cast<RowIndex>(groups.size())));
  }

  void apply(const Batch& batch) {
    const size_t known = touched_.size();
    for (const Entry group : groups_.locate(batch)) {
      if (std::exchange(group[is_touched_], true)) continue;
      touched_.push_back(group);
      existed_.push_back(groups_.exists(group));
    }
    const PackedRows& results = packed_results(std::span{touched_}.subspan(known));
    for (size_t i = 0; i < results.size(); ++i) {
      old_results_.append(results[i]);
      old_results_.end_row();
    }
    groups_.update(batch);
  }

  void add_change(size_t index, std::string_view results) {
    const Entry group = touched_[index];
    const std::string_view key = group.key().bytes;
    const std::string_view old_results = old_results_[index];
    group[is_touched_] = false;
    if (!groups_.exists(group)) {
      if (existed_[index]) changes_.add(ChangeKind::remove, key, old_results);
    } else if (!existed_[index]) {
      changes_.add(ChangeKind::insert, key, results);
    } else if (results != old_results) {
      if (emit_update_before_) changes_.add(ChangeKind::update_before, key, old_results);
      changes_.add(ChangeKind::update_after, key, results);
    }
  }

  Slot<bool> is_touched_;
  Groups groups_;
  MiniBatchTrigger trigger_;
  bool emit_update_before_;
  RowIndex rows_at_a_time_;
  PackedChanges changes_;
  RowPacker packer_;

  /// The groups of this mini-batch, and what each was before it.
  std::vector<Entry> touched_;
  std::vector<bool> existed_;
  PackedRows old_results_;
};

}  // namespace

std::unique_ptr<Operator> make_mini_batch_group_by(const GroupBySpec& spec, const TaskContext& context) {
  return std::make_unique<MiniBatchGroupBy>(spec, context, EntryLayout{});
}

}  // namespace weir
