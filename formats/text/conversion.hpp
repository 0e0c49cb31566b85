#pragma once

#include <vector>

#include "formats/text/cells.hpp"
#include "formats/text/spelling.hpp"
#include "weir/format.hpp"

namespace weir {

struct ConversionRules {
  Spelling spelling;
  /// An unreadable value is NULL, and no error.
  bool ignore_errors = false;
  /// So is a decimal that has too many digits.
  bool overflow_is_null = false;
};

/// Throws unless text can stand for the values of each column. `format` is for the message.
void require_text_types(const Schema& columns, std::string_view format);

/// The columns that the cells stand for. Throws on an unreadable value, naming its record and column.
std::vector<Column> convert(const CellTable& table, const ConversionRules& conversion,
                            const DecodeInput& input);

/// The message for a value that its column cannot hold.
Error unreadable_value(const CellColumn& column, std::string_view text);

}  // namespace weir
