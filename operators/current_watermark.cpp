#include "operators/current_watermark.hpp"

#include "weir/column_builder.hpp"

namespace weir {
namespace {

class CurrentWatermark final : public Operator {
public:
  explicit CurrentWatermark(Type type) : type_{std::move(type)} {}

  Output on_changes(Port, Batch batch) override {
    ColumnBuilder watermarks{type_, batch.rows().bound()};
    WatermarkCursor cursor{batch, watermark_};
    for (const RowIndex row : batch.rows()) {
      const Millis watermark = cursor.at(row);
      watermark == start_of_time ? watermarks.set_null(row) : watermarks.set<Timestamp>(row, {watermark});
    }
    std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
    columns.push_back(std::move(watermarks).finish());
    co_yield batch.with_columns(std::move(columns));
  }

  Output on_watermark(Millis watermark) override {
    watermark_ = watermark;
    return {};
  }

private:
  Type type_;
  Millis watermark_ = start_of_time;
};

}  // namespace

OperatorFactory make_current_watermark(Type type) {
  return [type = std::move(type)](const TaskContext&) { return std::make_unique<CurrentWatermark>(type); };
}

}  // namespace weir
