#include "operators/window/session_table.hpp"

#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// Collects each session's rows with ARRAY_AGG, and lays them out again when it closes.
class SessionTable final : public Operator {
public:
  SessionTable(std::unique_ptr<Operator> sessions, Type row_type, size_t key_count)
      : sessions_{std::move(sessions)}, row_type_{std::move(row_type)}, rows_column_{key_count} {}

  Output on_changes(Port port, Batch batch) override {
    std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
    ColumnBuilder rows{row_type_, batch.rows().bound()};
    for (size_t field = 0; field < columns.size(); ++field)
      rows.child(field).copy_rows(batch.rows(), columns[field]);
    columns.push_back(std::move(rows).finish());
    return rows_of(sessions_->on_changes(port, batch.with_columns(std::move(columns))));
  }

  Output on_watermark(Millis watermark) override { return rows_of(sessions_->on_watermark(watermark)); }
  Millis output_watermark(Millis input) const override { return sessions_->output_watermark(input); }
  std::optional<Millis> next_timer() const override { return sessions_->next_timer(); }
  Output on_timer(Millis now) override { return rows_of(sessions_->on_timer(now)); }
  Output on_end() override { return rows_of(sessions_->on_end()); }

private:
  Output rows_of(Output sessions) const {
    while (const std::optional<Batch> batch = sessions.next()) co_yield unnest(*batch);
  }

  Batch unnest(const Batch& sessions) const {
    const Column& lists = sessions.column(rows_column_);
    std::vector<RowIndex> rows;
    std::vector<RowIndex> owners;
    for (const RowIndex session : sessions.rows()) {
      if (lists.is_null(session)) continue;
      const auto list = lists.at<ListRef>(session);
      for (RowIndex row = list.first; row < list.end(); ++row) rows.push_back(row);
      owners.resize(rows.size(), session);
    }
    std::vector<Column> columns;
    for (const Column& field : lists.child(0).children()) columns.push_back(field.gather(rows));
    for (const Column& bound : sessions.columns().subspan(rows_column_ + 1))
      columns.push_back(bound.gather(owners));
    return {std::move(columns), Selection::all(static_cast<RowIndex>(rows.size()))};
  }

  std::unique_ptr<Operator> sessions_;
  Type row_type_;
  size_t rows_column_;
};

}  // namespace

OperatorFactory make_session_table(const WindowTableSpec& spec) {
  Schema fields;
  for (const Type& type : spec.input) fields.push_back({"f" + std::to_string(fields.size()), type});
  const Type row_type = Type::row(std::move(fields)).not_null();
  WindowAggregateSpec sessions{
      .window = spec.window,
      .input = spec.input,
      .window_time = spec.window_time,
      .keys = spec.partition,
      .aggregates = {{"ARRAY_AGG", {static_cast<int>(spec.input.size())}, Type::array(row_type)}},
      .input_retracts = spec.input_retracts};
  sessions.input.push_back(row_type);
  return [make_sessions = make_window_aggregate(std::move(sessions)), row_type,
          key_count = spec.partition.size()](const TaskContext& context) {
    return std::make_unique<SessionTable>(make_sessions(context), row_type, key_count);
  };
}

}  // namespace weir
