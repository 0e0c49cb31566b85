#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "weir/type.hpp"
#include "weir/values.hpp"

/// Numbers to text and back, as Java writes and reads them. Parsers take no surrounding spaces.
namespace weir {

/// Digits with an optional sign.
std::optional<int64_t> parse_integer(std::string_view text);
/// Also `1e3`, `.5`, `NaN` and `Infinity`.
std::optional<double> parse_double(std::string_view text);
std::optional<float> parse_float(std::string_view text);

struct ParsedDecimal {
  enum class Status : uint8_t { ok, malformed, overflow };

  Status status;
  Int128 value = 0;
};

/// Takes an exponent, and any number of digits: halves round away from zero.
ParsedDecimal parse_decimal(std::string_view text, int precision, int scale);

/// Whether TINYINT, SMALLINT, INT or BIGINT holds `value`.
constexpr bool fits_integer(int64_t value, TypeKind kind) {
  switch (kind) {
    case TypeKind::tinyint: return value == static_cast<int8_t>(value);
    case TypeKind::smallint: return value == static_cast<int16_t>(value);
    case TypeKind::integer: return value == static_cast<int32_t>(value);
    default: return true;
  }
}

void append_integer(std::string& out, int64_t value);
/// With zeros in front, up to `width` digits.
void append_padded(std::string& out, uint64_t value, int width);
/// The shortest text that reads back the same: `1.0`, `0.001`, `1.0E-4`, `1.0E7`.
void append_double(std::string& out, double value);
void append_float(std::string& out, float value);
/// With `scale` digits after the point, and no exponent.
void append_decimal(std::string& out, Int128 value, int scale);

}  // namespace weir
