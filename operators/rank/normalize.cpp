#include <functional>

#include "operators/rank/rank.hpp"
#include "operators/remembered_rows.hpp"

namespace weir {
namespace {

class Normalize final : public Operator {
public:
  Normalize(const TaskContext& context, std::vector<Type> types, std::vector<int> key,
            bool emit_update_before)
      : rows_{context, std::move(types), std::move(key)}, emit_update_before_{emit_update_before} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    co_yield rows_.rewrite(batch, std::bind_front(&Normalize::apply, this));
  }

private:
  /// A `-U` deletes only when its update moves the row to another key.
  void apply(const RememberedRows::Change& change, Blob& stored, PackedChanges& output) const {
    if (!is_retraction(change.kind)) {
      put(stored, change.row, output);
    } else if (change.kind == ChangeKind::remove || !change.key_stays) {
      if (!stored.empty()) output.add(ChangeKind::remove, stored.view());
      stored.clear();
    }
  }

  void put(Blob& stored, std::string_view row, PackedChanges& output) const {
    if (stored.view() == row) return;
    if (!stored.empty() && emit_update_before_) output.add(ChangeKind::update_before, stored.view());
    output.add(stored.empty() ? ChangeKind::insert : ChangeKind::update_after, row);
    stored.assign(row);
  }

  RememberedRows rows_;
  bool emit_update_before_;
};

}  // namespace

OperatorFactory make_normalize(std::vector<Type> types, std::vector<int> key, bool emit_update_before) {
  return [types = std::move(types), key = std::move(key), emit_update_before](const TaskContext& context) {
    return std::make_unique<Normalize>(context, types, key, emit_update_before);
  };
}

}  // namespace weir
