#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/arrow/c_data.hpp"
#include "weir/connector.hpp"

namespace weir::columnar {

/// How the values of an Arrow array are laid out.
enum class Layout : uint8_t {
  null,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  decimal,
  string,
  binary,
  fixed_binary,
  date,
  time32,
  time64,
  timestamp,
  list,
  map,
  row,
  other,
};

struct ArrayType {
  Layout layout = Layout::other;
  /// A decimal's scale, the digits of a second that a time counts, or the size of a fixed binary.
  int parameter = 0;
  /// Whether the array holds indexes of 32 bits into a dictionary of such values.
  bool in_dictionary = false;
};

/// A field of a file matched with the SQL type that it is read as.
struct Binding {
  ArrayType stored;
  /// What messages call the column.
  std::string path;
  /// Its place among its parent's children.
  int64_t child = 0;
  /// One for each of the SQL type's fields. Nothing for one that is not used, or that the file lacks.
  std::vector<std::optional<Binding>> parts;
};

/// A file's schema matched with a table's columns, by their names.
struct FileBinding {
  Binding root;
  /// As `GroupRequest::leaves`, but there may be none.
  std::vector<int> leaves;
  /// Whether some timestamp is read to more than six digits.
  bool needs_nanoseconds = false;
};

/// `schema` is the file's, or a part of it. Throws if a column that is used cannot be read as its type.
FileBinding bind(const ArrowSchema& schema, const Type& row, const FieldUse& use);

/// Throws if the file has none of the columns, for it is then another table's.
void require_some_column(const ArrowSchema& schema, const Type& row);

}  // namespace weir::columnar
