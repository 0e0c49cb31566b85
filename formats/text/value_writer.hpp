#pragma once

#include <string>
#include <string_view>

#include "weir/column.hpp"

namespace weir {

struct ValueStyle {
  /// Between the date and the time.
  char time_separator = ' ';
  /// If not, decimals lose their trailing zeros as in Java: 100.00 is `1E+2`.
  bool plain_decimals = false;
};

/// Writes the values of a column that is not nested, as Flink's text formats spell them, without quotes.
class ValueWriter {
public:
  ValueWriter(const Column& column, ValueStyle style) : column_{column}, style_{style} {}

  /// The row must not be NULL.
  void append(std::string& out, RowIndex row);

private:
  void append_timestamp(std::string& out, Timestamp time);

  const Column& column_;
  ValueStyle style_;
  /// Neighbouring timestamps mostly fall in the same second, which is then written only once.
  int64_t second_ = 0;
  std::string second_text_;
};

/// `digits` times ten to the `exponent`, as Java writes a BigDecimal without its trailing zeros.
void append_stripped_decimal(std::string& out, std::string_view digits, int64_t exponent);

}  // namespace weir
