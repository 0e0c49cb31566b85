#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/utf8.hpp"

/// Cutting and searching UTF-8 text.
namespace weir {

inline constexpr size_t not_found = std::string_view::npos;

/// As `text.find(needle, from)`, but never slower than linear. `text` must be padded as that of a column
/// is, and `from` must not lie past its end.
size_t find_text(std::string_view text, std::string_view needle, size_t from = 0);

/// The bytes of the first character of a text that is not empty.
inline std::string_view front_character(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && !utf8::starts_character(text[end])) ++end;
  return text.substr(0, end);
}

inline std::string_view back_character(std::string_view text) {
  size_t start = text.size() - 1;
  while (start > 0 && !utf8::starts_character(text[start])) --start;
  return text.substr(start);
}

template <class Visitor>
void for_each_character(std::string_view text, Visitor visit) {
  while (!text.empty()) {
    const std::string_view character = front_character(text);
    visit(character);
    text.remove_prefix(character.size());
  }
}

inline std::string_view skip_characters(std::string_view text, size_t count) {
  return text.substr(utf8::prefix(text, count).size());
}

/// All of a shorter text.
std::string_view last_characters(std::string_view text, size_t count);

/// `bytes` if they are UTF-8; otherwise a copy in `scratch`, with U+FFFD for each byte that is not.
std::string_view as_valid_utf8(std::string_view bytes, std::string& scratch);

/// Where Flink works on Java strings it counts UTF-16 units, of which an emoji has two.
namespace utf16 {

size_t length(std::string_view text);
/// The whole characters among the first `units`.
std::string_view prefix(std::string_view text, size_t units);

}  // namespace utf16
}  // namespace weir
