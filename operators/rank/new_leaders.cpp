#include "operators/rank/new_leaders.hpp"

#include <utility>

#include "operators/rank/boards.hpp"
#include "state/state_store.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

class NewLeaders final : public Operator {
public:
  NewLeaders(const TaskContext& context, RankSpec spec) : spec_{std::move(spec)}, sort_keys_{spec_.order} {
    EntryLayout layout;
    // A row that is only a duplicate writes nothing.
    if (spec_.order.empty() && !spec_.newest_first) layout.age_from_creation();
    has_leader_ = layout.add<bool>();
    to_beat_ = layout.add<Blob>();
    state_ = &context.state->add(std::move(layout));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    keys_.assign(batch.columns_at(spec_.key), batch.rows());
    state_->find_or_add(keys_, entries_);
    const PackedRows& sort_keys = sort_keys_.pack(batch);
    std::vector<ChangeKind> kinds(batch.rows().bound());
    size_t next = 0;
    const Selection leaders = batch.rows().filter([&](RowIndex row) {
      const Entry key = entries_[next];
      const std::string_view sort_key = sort_keys[next++];
      const bool had_leader = std::exchange(key[has_leader_], true);
      if (had_leader && !beats(sort_key, key[to_beat_].view(), spec_.newest_first)) return false;
      key[to_beat_].assign(sort_key);
      kinds[row] = had_leader ? ChangeKind::update_after : ChangeKind::insert;
      return true;
    });
    co_yield ranked(batch.select(leaders).with_kinds(std::move(kinds)));
  }

private:
  Batch ranked(const Batch& leaders) const {
    if (!spec_.emit_rank) return leaders;
    std::vector<Column> columns{leaders.columns().begin(), leaders.columns().end()};
    columns.push_back(constant<int64_t>(Type::bigint().not_null(), 1));
    return leaders.with_columns(std::move(columns));
  }

  RankSpec spec_;
  Slot<bool> has_leader_;
  /// The leader's sort key.
  Slot<Blob> to_beat_;
  KeyedState* state_;
  Keys keys_;
  std::vector<Entry> entries_;
  SortKeyPacker sort_keys_;
};

}  // namespace

OperatorFactory make_new_leaders(RankSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<NewLeaders>(context, spec);
  };
}

OperatorFactory make_first_row(std::vector<int> key, bool emit_rank) {
  return make_new_leaders({.key = std::move(key), .emit_rank = emit_rank});
}

}  // namespace weir
