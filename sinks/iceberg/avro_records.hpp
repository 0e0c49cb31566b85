#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clients/iceberg/schema.hpp"
#include "formats/avro/container.hpp"
#include "weir/column_builder.hpp"

/// Manifests and their lists are Avro files with an Iceberg schema.
namespace weir::iceberg {

/// The id of the element of a list that stands for a map, since Avro's own maps take only strings as keys.
inline constexpr int map_entry_id = -1;

/// `record` is a struct, whose name the records get. Each of `rows` has its columns.
std::string write_records(const TableField& record, std::span<const Batch> rows, avro::HeaderEntries header);
/// Finds fields by their names. The first must be required; an optional one that the file lacks is NULL.
Batch read_records(const TableField& record, std::string_view file);

/// Sets the fields of one row of a ROW, one after another.
class FieldSetter {
public:
  FieldSetter(ColumnBuilder& rows, RowIndex row) : rows_{&rows}, row_{row} {}
  /// Of a new last row.
  static FieldSetter append_to(ColumnBuilder& rows);

  FieldSetter& number(std::optional<int64_t> value);
  FieldSetter& flag(std::optional<bool> value);
  FieldSetter& bytes(const std::optional<std::string>& value);
  FieldSetter& null();
  /// The first row of `value`.
  FieldSetter& copy(const Column& value);
  FieldSetter record() { return {next(), row_}; }

  /// `set(elements, row, item)` sets the element for each item.
  template <class Items, class Set>
  FieldSetter& list(const Items& items, Set set) {
    ColumnBuilder& lists = next();
    RowIndex element = lists.set_list(row_, static_cast<RowIndex>(items.size())).first;
    for (const auto& item : items) set(lists.child(0), element++, item);
    return *this;
  }

private:
  ColumnBuilder& next() { return rows_->child(field_++); }

  ColumnBuilder* rows_;
  RowIndex row_;
  size_t field_ = 0;
};

}  // namespace weir::iceberg
