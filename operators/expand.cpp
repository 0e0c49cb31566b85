#include "operators/expand.hpp"

#include <algorithm>

#include "weir/column_builder.hpp"

namespace weir {
namespace {

class Expand final : public Operator {
public:
  Expand(ExpandSpec spec, const TaskContext& context)
      : spec_{std::move(spec)}, rows_at_once_{std::max<RowIndex>(1, context.max_rows / set_count())} {}

  Output on_changes(Port, Batch batch) override {
    for (RowIndex first = 0; first < batch.size();) {
      RowIndex size = std::min(rows_at_once_, batch.size() - first);
      while (first + size < batch.size() &&
             batch.kind(batch.rows()[first + size - 1]) == ChangeKind::update_before)
        ++size;
      co_yield expanded(batch.slice(first, size));
      first += size;
    }
  }

private:
  RowIndex set_count() const { return static_cast<RowIndex>(spec_.sets.size()); }

  Batch expanded(const Batch& batch) const {
    std::vector<RowIndex> rows;
    rows.reserve(batch.size() * set_count());
    for (const RowIndex row : batch.rows()) rows.insert(rows.end(), set_count(), row);
    const Batch repeated = batch.gather(rows);

    std::vector<Column> columns{repeated.columns().begin(), repeated.columns().end()};
    for (size_t key = 0; key < spec_.keys.size(); ++key)
      columns.push_back(batch.column(spec_.keys[key]).gather(rows_with(key, rows)));
    ColumnBuilder numbers{Type::bigint().not_null(), repeated.size()};
    for (RowIndex row = 0; row < repeated.size(); ++row) numbers.set<int64_t>(row, row % set_count() + 1);
    columns.push_back(std::move(numbers).finish());
    return repeated.with_columns(std::move(columns));
  }

  std::vector<RowIndex> rows_with(size_t key, std::vector<RowIndex> rows) const {
    for (RowIndex set = 0; set < set_count(); ++set) {
      if (spec_.sets[set][key]) continue;
      for (size_t row = set; row < rows.size(); row += set_count()) rows[row] = no_row;
    }
    return rows;
  }

  ExpandSpec spec_;
  RowIndex rows_at_once_;
};

}  // namespace

OperatorFactory make_expand(ExpandSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<Expand>(spec, context);
  };
}

}  // namespace weir
