#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/csv/options.hpp"
#include "weir/type.hpp"

namespace weir {

/// How the records of one file are written.
struct CsvLayout {
  CsvDialect dialect;
  /// For each field of a record, its column if it has one.
  std::vector<std::optional<size_t>> columns;
  /// The size of the header, with whatever is above it.
  size_t header_size = 0;
  bool decimal_comma = false;
};

/// The layout that the options state.
CsvLayout declared_layout(const Schema& columns, const CsvOptions& options);

/// The layout of a file that starts with `head`, which must be padded as a `Buffer` is. Throws if it has a
/// header that does not name the columns.
CsvLayout detect_layout(std::string_view head, const Schema& columns, const CsvOptions& options);

}  // namespace weir
