#include <algorithm>

#include "operators/aggregate/group_rows.hpp"
#include "operators/aggregate/groups.hpp"

namespace weir {
namespace {

/// Emits each group once, when the input has ended.
class FinalGroupBy final : public Operator {
public:
  FinalGroupBy(const GroupBySpec& spec, const TaskContext& context)
      : groups_{spec, context},
        key_types_{types_at(spec.input, spec.keys)},
        rows_at_a_time_{reports_at_a_time(spec.aggregates, context.max_rows)},
        owes_a_row_{spec.keys.empty() && context.partition == 0} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    groups_.locate(batch);
    groups_.update(batch);
    groups_.erase_empty();
    return {};
  }

  Output on_end() override {
    KeyedState& state = groups_.state();
    if (owes_a_row_ && state.size() == 0) state.find_or_add(Key{});
    const std::vector<Entry> all = state.entries();
    for (size_t first = 0; first < all.size(); first += rows_at_a_time_) {
      const auto groups =
          std::span{all}.subspan(first, std::min<size_t>(rows_at_a_time_, all.size() - first));
      std::vector<Column> columns = key_columns(key_types_, groups);
      for (Column& results : groups_.aggregator().report(groups)) columns.push_back(std::move(results));
      for (const Entry group : groups) state.erase(group);
      co_yield Batch{std::move(columns), Selection::all(static_cast<RowIndex>(groups.size()))};
    }
  }

private:
  Groups groups_;
  std::vector<Type> key_types_;
  RowIndex rows_at_a_time_;
  bool owes_a_row_;
};

}  // namespace

std::unique_ptr<Operator> make_final_group_by(const GroupBySpec& spec, const TaskContext& context) {
  return std::make_unique<FinalGroupBy>(spec, context);
}

}  // namespace weir
