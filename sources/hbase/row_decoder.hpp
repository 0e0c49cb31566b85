#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clients/hbase/table.hpp"
#include "weir/column_builder.hpp"

namespace weir::hbase {

/// Turns the cells of rows into the table's columns. Thread-safe, and safe on any bytes.
class RowDecoder {
public:
  RowDecoder(std::shared_ptr<const Table> table, FieldUse use, bool overflow_is_null)
      : table_{std::move(table)}, use_{std::move(use)}, overflow_is_null_{overflow_is_null} {}

  /// What is not used is NULL.
  Batch decode(std::span<const std::string_view> rows) const;

private:
  /// Whether `bytes` were a value of the column's type.
  bool read(ColumnBuilder& column, RowIndex row, std::string_view bytes) const;
  bool read_cell(ColumnBuilder& column, RowIndex row, std::optional<std::string_view> bytes) const;

  std::shared_ptr<const Table> table_;
  FieldUse use_;
  bool overflow_is_null_;
};

}  // namespace weir::hbase
