#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weir {

/// `digits` times ten to the `exponent`, as Java writes a BigDecimal: `1.50`, `1E+2`, `1.00E-8`. There must
/// be a digit, and no zero in front of another.
void append_big_decimal(std::string& out, std::string_view digits, int64_t exponent);

}  // namespace weir
