#include "operators/upserts.hpp"

#include <algorithm>

#include "core/compare.hpp"

namespace weir {
namespace {

class Upserts final : public Operator {
public:
  explicit Upserts(std::vector<int> key) : key_{std::move(key)} {}

  Output on_changes(Port, Batch batch) override {
    const Selection& rows = batch.rows();
    std::vector<ChangeKind> kinds(rows.bound());
    RowIndex next = 0;
    Selection kept = rows.filter([&](RowIndex row) {
      const bool is_before = batch.kind(row) == ChangeKind::update_before;
      kinds[row] = is_before ? ChangeKind::remove : batch.kind(row);
      ++next;
      return next == rows.size() || !is_before || !replaces(batch, rows[next], row);
    });
    co_yield batch.select(std::move(kept)).with_kinds(std::move(kinds));
  }

private:
  bool replaces(const Batch& batch, RowIndex after, RowIndex before) const {
    return batch.kind(after) == ChangeKind::update_after && std::ranges::all_of(key_, [&](int column) {
             return std::is_eq(compare_values(batch.column(column), after, batch.column(column), before));
           });
  }

  std::vector<int> key_;
};

}  // namespace

OperatorFactory make_upserts(std::vector<int> key) {
  return [key = std::move(key)](const TaskContext&) { return std::make_unique<Upserts>(key); };
}

}  // namespace weir
