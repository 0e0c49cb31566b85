#pragma once

#include <span>
#include <string>
#include <vector>

#include "weir/type.hpp"

namespace weir::iceberg {

/// A field of an Iceberg schema. A whole schema is one whose type is a ROW.
struct TableField {
  int id = 0;
  std::string name;
  /// The SQL type that holds its values exactly. NOT NULL if the field is required.
  Type type;
  /// Of a BINARY(16).
  bool is_uuid = false;
  /// One for each of the fields of `type`.
  std::vector<TableField> inner;

  /// A struct, a list or a map of other fields.
  TableField with_inner(std::vector<TableField> fields) const;
};

/// An optional struct.
TableField struct_of(std::vector<TableField> fields, int id = 0, std::string name = "");

/// The schema of a new table. Throws if Iceberg has no type for a column.
TableField schema_for(const Schema& columns);
int highest_id(const TableField& field);

/// The part of `schema` that `columns` fill, in their order. Fields are matched by name, at any depth. Throws
/// if one is missing or cannot hold its column's values, or if a required one gets none.
TableField fields_for(const TableField& schema, const Schema& columns);

/// The positions that lead through structs to the field with this id. Empty if there is none.
std::vector<size_t> path_to(const TableField& schema, int id);
const TableField& field_at(const TableField& schema, std::span<const size_t> path);

/// Of a field that holds no others, as the specification spells it.
std::string type_name(const TableField& field);
/// The reverse, but for the id and the name. Throws if format version 2 has no such type.
TableField primitive_named(const std::string& name);

}  // namespace weir::iceberg
