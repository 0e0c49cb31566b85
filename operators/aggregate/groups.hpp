#pragma once

#include <span>
#include <vector>

#include "expressions/aggregates/aggregator.hpp"
#include "operators/aggregate/group_by.hpp"
#include "state/keyed_state.hpp"

namespace weir {

/// The state of a GROUP BY: for each key, its number of rows and its aggregates.
class Groups {
public:
  /// `layout` has the caller's own slots.
  Groups(const GroupBySpec& spec, const TaskContext& context, EntryLayout layout = {});

  KeyedState& state() { return *state_; }
  Aggregator& aggregator() { return aggregator_; }
  bool exists(Entry group) const { return group[rows_] > 0; }
  /// For each row of a batch that is yet to be applied, the most rows that its group can have after it.
  std::vector<int64_t> sizes_after(const Batch& batch);

  /// Starts on a batch: the entry of each row's group, which is empty if it is new.
  std::span<const Entry> locate(const Batch& batch);

  /// Decides on the steps for the located batch. For each row that counts, `reports(row, existed, exists)`
  /// says which results are wanted. A retraction from an empty group does not count.
  template <class Reports>
  std::vector<Column> update(const Batch& batch, Reports reports) {
    steps_.fill(0);
    const Entry* groups = steps_.entries.data();
    Weight* weights = steps_.weights.data();
    action::Set* actions = steps_.actions.data();
    size_t step = 0;
    for (const RowIndex row : batch.rows()) {
      int64_t& rows = groups[step][rows_];
      const bool existed = rows > 0;
      const bool retracts = is_retraction(batch.kind(row));
      if (existed || !retracts) {
        rows += retracts ? -1 : 1;
        const bool remains = rows > 0;
        weights[step] = retracts ? -1 : 1;
        actions[step] = reports(row, existed, remains) | (remains ? action::none : action::clear);
      }
      if (rows == 0) emptied_.push_back(groups[step]);
      ++step;
    }
    return aggregator_.run(batch.columns(), steps_);
  }
  void update(const Batch& batch) {
    update(batch, [](RowIndex, bool, bool) { return action::none; });
  }

  /// Frees the groups that updates have left empty.
  void erase_empty();

private:
  std::vector<int> key_columns_;
  Slot<int64_t> rows_;
  Aggregator aggregator_;
  KeyedState* state_;
  Keys keys_;
  Steps steps_;
  std::vector<Entry> emptied_;
};

std::unique_ptr<Operator> make_running_group_by(const GroupBySpec& spec, const TaskContext& context);
std::unique_ptr<Operator> make_mini_batch_group_by(const GroupBySpec& spec, const TaskContext& context);
std::unique_ptr<Operator> make_final_group_by(const GroupBySpec& spec, const TaskContext& context);

}  // namespace weir
