#include "sql/planner/nodes/scan.hpp"

#include <algorithm>
#include <utility>

#include "expressions/evaluator.hpp"
#include "expressions/folding.hpp"
#include "operators/calc.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/calc.hpp"

namespace weir::plan {
namespace {

void list_fields(const ExprPtr& value, const FieldUse& use, std::vector<ExprPtr>& fields) {
  if (use.used && use.fields.empty()) fields.push_back(value);
  for (size_t i = 0; i < use.fields.size(); ++i)
    list_fields(field_ref(value, static_cast<int>(i)), use.fields[i], fields);
}

std::optional<ColumnTest> as_column_test(const Expr& condition) {
  using Kind = ColumnTest::Kind;
  const auto comparison = as_comparison(condition);
  if (!comparison) return std::nullopt;
  const bool is_reversed = constant_value(*comparison->left) != nullptr;
  const auto column = as_column(*unwidened(is_reversed ? comparison->right : comparison->left));
  const Column* value = constant_value(is_reversed ? *comparison->left : *comparison->right);
  if (!column || value == nullptr || value->is_null(0) ||
      comparison->left->type().storage() != comparison->right->type().storage()) {
    return std::nullopt;
  }
  if (comparison->kind == Comparison::Kind::equal) return ColumnTest{*column, Kind::equal, *value};
  if (comparison->kind == Comparison::Kind::less)
    return ColumnTest{*column, is_reversed ? Kind::greater : Kind::less, *value};
  return ColumnTest{*column, is_reversed ? Kind::at_least : Kind::at_most, *value};
}

bool reads_only(const ExprPtr& expr, std::span<const int> columns) {
  return std::ranges::all_of(columns_used(expr),
                             [&](int column) { return std::ranges::count(columns, column) > 0; });
}

bool may_pass(const ExprPtr& condition, const Batch& row) {
  try {
    return !Evaluator{{condition}}.matching_rows(row).empty();
  } catch (const Error&) {
    // Only the rows can tell whether any gets as far as this error.
    return true;
  }
}

PartitionTest partition_test(Conditions conditions, const Scan::Table& table) {
  std::vector<Column> nulls;
  for (const Field& column : table.physical) nulls.push_back(Column::null(column.type));
  return [conditions = std::move(conditions), nulls,
          key = table.source.partition_key](std::span<const Column> values) {
    std::vector<Column> columns = nulls;
    for (size_t i = 0; i < values.size(); ++i) columns[key[i]] = values[i];
    const Batch row{std::move(columns), Selection::all(1)};
    return std::ranges::all_of(conditions, [&](const ExprPtr& condition) {
      return !reads_only(condition, std::span{key}.first(values.size())) || may_pass(condition, row);
    });
  };
}

void add_if_new(Conditions& conditions, const ExprPtr& condition) {
  if (std::ranges::none_of(conditions, [&](const ExprPtr& known) { return *known == *condition; }))
    conditions.push_back(condition);
}

}  // namespace

Scan::Scan(Table table, bool batch_mode, Origin origin)
    : Node{batch_mode, std::move(origin)},
      table_{std::make_shared<const Table>(std::move(table))},
      read_{ColumnUse::all(static_cast<int>(table_->physical.size() + table_->metadata.size()))} {
  Output output{connector_columns(), table_->source.changes, {}};
  for (int column = 0; column < read_.width(); ++column)
    outputs_.push_back(column_ref(column, output.columns[column].type));
  if (const auto& watermark = table_->watermark) {
    if (!as_column(*watermark->time)) {
      outputs_.push_back(watermark->time);
      output.columns.push_back({watermark->time_name, watermark->time->type()});
    }
    output.columns[*time_column()].time = TimeAttribute::event;
  }
  if (!table_->primary_key.empty()) output.unique_keys.push_back(table_->primary_key);
  set_output(std::move(output));
}

Scan::Scan(const Scan& whole, std::shared_ptr<const Table> table, const ColumnUse& used)
    : Node{whole.batch_mode(), whole.origin()},
      table_{std::move(table)},
      read_{ColumnUse::none(whole.read_.width())},
      tests_{whole.tests_},
      partition_tests_{whole.partition_tests_} {
  Output output{{}, whole.changes(), surviving_keys(whole.unique_keys(), ColumnMap::keeping(used))};
  for (const int column : used.columns()) {
    outputs_.push_back(whole.outputs_[column]);
    output.columns.push_back(whole.column(column));
    read_.add(outputs_.back(), used.of(column));
  }
  if (table_->watermark) read_.add(table_->watermark->watermark);
  set_output(std::move(output));
}

Columns Scan::connector_columns() const {
  Columns columns;
  for (const Field& field : table_->physical) columns.push_back({field.name, field.type});
  for (const Field& field : table_->metadata) columns.push_back({field.name, field.type});
  return columns;
}

std::optional<int> Scan::time_column() const {
  if (!table_->watermark) return std::nullopt;
  const ExprPtr& time = table_->watermark->time;
  const auto found = std::ranges::find_if(outputs_, [&](const ExprPtr& output) {
    return output == time || (as_column(*time) && as_column(*output) == as_column(*time));
  });
  return static_cast<int>(found - outputs_.begin());
}

PlanPtr Scan::without_watermark() const {
  const auto table = std::make_shared<Table>(*table_);
  table->watermark.reset();
  return std::make_shared<Scan>(*this, table, ColumnUse::all(width()));
}

Description Scan::describe() const {
  Columns columns = connector_columns();
  std::vector<ExprPtr> fields;
  for (const int column : read_.columns())
    list_fields(column_ref(column, columns[column].type), read_.of(column), fields);
  Description description{"Scan", std::move(columns)};
  description.add("table", table_->identity)
      .add("read", std::move(fields))
      .add("where", tests_)
      .add("partitions", partition_tests_);
  if (table_->watermark) description.add("watermark", std::vector{table_->watermark->watermark});
  return description;
}

Rewritten Scan::rebuilt(std::span<const Rewritten>, const ColumnUse& used) const {
  ColumnUse kept = used;
  if (const auto time = time_column()) kept.add(*time);
  return {std::make_shared<Scan>(*this, table_, kept), ColumnMap::keeping(kept)};
}

// A retraction has the metadata of its own message.
bool Scan::retracts_inexactly() const {
  const auto physical = static_cast<int>(table_->physical.size());
  return updates() && !read_.slice(physical, read_.width() - physical).columns().empty();
}

// Rows that are left out would not move the watermark. Whole splits of an input that ends need not.
PlanPtr Scan::filtered(Conditions conditions, const FilterPusher& pusher) const {
  const TableSource& source = table_->source;
  const bool takes_tests = source.takes_tests && !table_->watermark;
  if (conditions.empty() || (!takes_tests && source.partition_key.empty()))
    return Node::filtered(std::move(conditions), pusher);
  const auto tested = std::make_shared<Scan>(*this, table_, ColumnUse::all(width()));
  for (const ExprPtr& condition : conditions) {
    const ExprPtr stored = substitute(condition, outputs_);
    const auto test = as_column_test(*stored);
    if (takes_tests && test && test->column < std::ssize(table_->physical))
      add_if_new(tested->tests_, stored);
    if (!source.partition_key.empty() && stored->deterministic() && reads_only(stored, source.partition_key))
      add_if_new(tested->partition_tests_, stored);
  }
  return filter(tested, std::move(conditions));
}

Stream Scan::lower(Lowering& lowering) const {
  if (!table_->source.scan) {
    throw Error{origin().words + " can only be looked up by key"}
        .at(origin().span)
        .hint("join it with FOR SYSTEM_TIME AS OF a PROCTIME() column");
  }
  const auto physical = static_cast<int>(table_->physical.size());
  ScanRequest request{.overflow_is_null = lowering.settings().overflow == Overflow::flink};
  ColumnUse delivered = read_;
  for (int column = 0; column < physical; ++column) {
    request.columns.fields.push_back(read_.of(column));
    delivered.add(column);
  }
  for (const int key : read_.slice(physical, read_.width() - physical).columns()) {
    request.metadata.push_back(table_->metadata[key]);
  }

  for (const ExprPtr& test : tests_) request.tests.push_back(*as_column_test(*test));

  if (!partition_tests_.empty()) request.may_hold_rows = partition_test(partition_tests_, *table_);
  SourceNode node{.source = table_->source.scan(request)};
  if (table_->watermark && !node.source.bounded && std::exchange(request.may_hold_rows, nullptr))
    node.source = table_->source.scan(request);
  if (batch_mode() && !node.source.bounded) {
    throw Error{origin().words + " never ends, so it cannot be read in batch mode"}.hint(
        "bound it with its options, or SET 'execution.runtime-mode' = 'streaming'");
  }
  std::vector<ExprPtr> outputs = outputs_;
  if (const auto& watermark = table_->watermark) {
    outputs.push_back(watermark->watermark);
    node.event_time = watermark->timing;
    node.event_time->time_column = *time_column();
    node.event_time->watermark_column = width();
    node.event_time->marks_every_rise = lowering.time_wanted() == TimeNeed::exact;
  }
  node.make_transform = make_projection(ColumnMap::keeping(delivered)(outputs));
  const int parallelism = node.source.ordered ? 1 : lowering.settings().parallelism;
  return lowering.add(std::move(node), parallelism);
}

}  // namespace weir::plan
