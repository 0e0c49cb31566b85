#include "operators/not_null.hpp"

#include "core/errors.hpp"

namespace weir {
namespace {

class NotNull final : public Operator {
public:
  NotNull(NotNullSpec spec, TaskContext context) : spec_{std::move(spec)}, context_{std::move(context)} {}

  Output on_changes(Port, Batch batch) override {
    Selection rows = batch.rows();
    for (size_t index = 0; index < spec_.columns.size(); ++index) {
      if (spec_.columns[index].type.nullable() || !batch.column(index).may_have_nulls()) continue;
      rows = rows.filter([nulls = batch.column(index).nulls()](RowIndex row) { return !nulls.is_null(row); });
      if (rows.size() < batch.size() && spec_.enforcer == NotNullEnforcer::error)
        throw violation(spec_.columns[index]);
    }
    if (rows.size() < batch.size())
      context_.count_dropped(DropReason::null_in_not_null_column, batch.size() - rows.size());
    co_yield batch.select(std::move(rows));
  }

private:
  Error violation(const Field& column) const {
    return input_error("column `{}` is NOT NULL, but a row has NULL in it", column.name)
        .at(spec_.span)
        .hint("to leave such rows out, SET 'table.exec.sink.not-null-enforcer' = 'DROP'");
  }

  NotNullSpec spec_;
  TaskContext context_;
};

}  // namespace

OperatorFactory make_not_null(NotNullSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<NotNull>(spec, context);
  };
}

}  // namespace weir
