#include "operators/aggregate/groups.hpp"

#include "state/state_store.hpp"

namespace weir {

Groups::Groups(const GroupBySpec& spec, const TaskContext& context, EntryLayout layout)
    : key_columns_{spec.keys},
      rows_{layout.add<int64_t>()},
      aggregator_{
          {spec.input, spec.aggregates, spec.input_retracts ? Removal::any : Removal::never, spec.overflow},
          layout},
      state_{&context.state->add(std::move(layout))} {}

std::span<const Entry> Groups::locate(const Batch& batch) {
  keys_.assign(batch.columns_at(key_columns_), batch.rows());
  state_->find_or_add(keys_, steps_.entries);
  steps_.rows = batch.rows();
  return steps_.entries;
}

std::vector<int64_t> Groups::sizes_after(const Batch& batch) {
  const std::span<const Entry> groups = locate(batch);
  std::vector<int64_t> sizes;
  sizes.reserve(groups.size());
  for (const Entry group : groups) sizes.push_back(++group[rows_]);
  for (const Entry group : groups) --group[rows_];
  return sizes;
}

void Groups::erase_empty() {
  state_->erase_if(emptied_, [&](Entry group) { return !exists(group); });
  emptied_.clear();
}

OperatorFactory make_group_by(GroupBySpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    if (spec.at_end) return make_final_group_by(spec, context);
    // DISTINCT over inserts has no changes that could cancel.
    const bool updates = spec.input_retracts || !spec.aggregates.empty();
    return spec.mini_batch && updates ? make_mini_batch_group_by(spec, context)
                                      : make_running_group_by(spec, context);
  };
}

}  // namespace weir
