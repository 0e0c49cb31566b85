#pragma once

#include <string_view>

namespace weir {

/// The size of the number, `true`, `false` or `null` that `text` starts with; 0 if there is none.
size_t bare_value_size(std::string_view text);

/// Whether a bare value is a number with a fraction or an exponent.
bool is_fractional(std::string_view value);

}  // namespace weir
