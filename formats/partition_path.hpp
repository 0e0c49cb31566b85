#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/column.hpp"

namespace weir {

/// Turns the values of partition columns into folders, `day=2025-03-14/region=eu/`, and back.
class PartitionPaths {
public:
  /// `null_name` stands for NULL and for the empty string. Throws if a column is nested.
  PartitionPaths(Schema columns, std::string null_name);

  const Schema& columns() const { return columns_; }

  /// The folders for one row of `values`, which has all of the columns or the first few.
  std::string folders_of(std::span<const Column> values, RowIndex row) const;
  /// A constant for each column, from a file's path below the table's folder. Throws if one is missing.
  std::vector<Column> values_of(std::string_view path) const;
  /// The constant that a folder's name gives for one of the columns. Nothing if it gives none that can be
  /// read.
  std::optional<Column> value_in(std::string_view folder_name, size_t column) const;
  /// A constant, from its text in a folder's name or a PARTITION clause.
  Column value_of(const Field& column, std::string_view text) const;

private:
  Schema columns_;
  std::string null_name_;
};

}  // namespace weir
