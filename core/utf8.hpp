#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weir::utf8 {

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

struct Character {
  std::string_view bytes;
  char32_t code_point;
  /// If not, `bytes` is one byte and `code_point` is U+FFFD.
  bool valid;
};

/// `text` must not be empty.
Character first_character(std::string_view text);

void append(std::string& text, char32_t code_point);

bool is_ascii(std::string_view text);
bool is_valid(std::string_view text);

/// In characters.
size_t length(std::string_view text);

/// The first `characters` characters, or all of a shorter text.
std::string_view prefix(std::string_view text, size_t characters);

/// In terminal cells.
size_t display_width(std::string_view text);

}  // namespace weir::utf8
