#pragma once

#include <string_view>

#include "expressions/text/text_buffer.hpp"

/// Unicode's full case mappings, for no particular language, as in Java: `ß` becomes `SS`.
namespace weir {

void append_upper(TextBuffer& out, std::string_view text);
void append_lower(TextBuffer& out, std::string_view text);

bool is_letter(char32_t code_point);
bool is_decimal_digit(char32_t code_point);

}  // namespace weir
