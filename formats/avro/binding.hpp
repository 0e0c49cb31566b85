#pragma once

#include <string>
#include <vector>

#include "formats/avro/schema.hpp"
#include "weir/connector.hpp"

namespace weir::avro {

/// How an Avro value and a SQL value stand for each other.
enum class Conversion : uint8_t {
  /// They cannot. That is an error only where a value needs it, since this may be one branch of a union.
  none,
  /// The Avro value is not wanted.
  skip,
  null,
  boolean,
  integer,
  real,
  text,
  binary,
  symbol,
  decimal,
  time,
  timestamp,
  record,
  array,
  map,
  choice,
};

/// A schema matched with a SQL type, record fields by their names. The schema must outlive it.
struct Binding {
  const Node* node;
  Conversion conversion;
  /// What messages call the column.
  std::string path;
  /// One for each of the node's members.
  std::vector<Binding> parts;
  /// Of a record's member: which of the ROW's fields it is.
  size_t field = 0;
  /// Of a record: the ROW's fields that no member fills.
  std::vector<size_t> absent;

  Error mismatch(const Type& type) const;
};

/// For reading what `writer` wrote, as Avro resolves schemas. Throws if a column that is used cannot be.
Binding bind_for_reading(const Node& writer, const Schema& columns, const FieldUse& use);
/// Throws unless `schema` has the same fields as `columns`, and can hold them.
Binding bind_for_writing(const Node& schema, const Schema& columns);

}  // namespace weir::avro
