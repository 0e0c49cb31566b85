#include "sql/planner/nodes/values.hpp"

#include "expressions/evaluator.hpp"
#include "expressions/folding.hpp"
#include "sql/planner/lowering.hpp"
#include "weir/column_builder.hpp"

namespace weir::plan {
namespace {

using Decode = std::function<Batch()>;

/// A source of one batch, in three parts.
class OneSplit final : public SplitEnumerator {
public:
  std::vector<Split> discover(Round) override { return {{"VALUES", ""}}; }
};

class OneChunk final : public SplitReader {
public:
  explicit OneChunk(Decode decode) : decode_{std::move(decode)} {}
  std::optional<Chunk> fetch() override { return Chunk{.decode = decode_, .ends_split = true}; }

private:
  Decode decode_;
};

class OneChunkReader final : public SourceReader {
public:
  explicit OneChunkReader(Decode decode) : decode_{std::move(decode)} {}
  std::unique_ptr<SplitReader> open(const Split&) override { return std::make_unique<OneChunk>(decode_); }

private:
  Decode decode_;
};

Column value_of(const ExprPtr& expr) {
  if (const Column* value = constant_value(*expr)) return *value;
  return Evaluator{{expr}}.evaluate(Batch{{}, Selection::all(1)}).front();
}

Batch evaluate(const std::vector<Values::Row>& rows, const std::vector<Type>& types) {
  const auto size = static_cast<RowIndex>(rows.size());
  std::vector<Column> columns;
  for (size_t column = 0; column < types.size(); ++column) {
    ColumnBuilder builder{types[column], size};
    for (RowIndex row = 0; row < size; ++row) builder.copy_value(row, value_of(rows[row][column]), 0);
    columns.push_back(std::move(builder).finish());
  }
  return Batch{std::move(columns), Selection::all(size)};
}

}  // namespace

Values::Values(Columns columns, std::vector<Row> rows, bool batch_mode, Origin origin)
    : Node{batch_mode, std::move(origin)}, rows_{std::make_shared<const std::vector<Row>>(std::move(rows))} {
  Output output{.columns = std::move(columns)};
  if (rows_->size() <= 1) output.unique_keys.emplace_back();
  set_output(std::move(output));
}

Description Values::describe() const {
  Description description{"Values"};
  description.add("rows", std::to_string(rows_->size()));
  for (const Row& row : *rows_) description.add("row", row);
  return description;
}

Rewritten Values::rebuilt(std::span<const Rewritten>, const ColumnUse&) const {
  return {shared_from_this(), ColumnMap::identity(width())};
}

Stream Values::lower(Lowering& lowering) const {
  const Decode decode = [rows = rows_, types = types_of(columns())] { return evaluate(*rows, types); };
  Source source{
      .make_enumerator = [](const TaskContext&) { return std::make_unique<OneSplit>(); },
      .make_reader = [decode](const TaskContext&) { return std::make_unique<OneChunkReader>(decode); }};
  return lowering.add(SourceNode{.source = std::move(source)}, 1);
}

PlanPtr single_row(bool batch_mode) {
  return std::make_shared<Values>(Columns{}, std::vector<Values::Row>(1), batch_mode, Origin{"SELECT", {}});
}

}  // namespace weir::plan
