#include "core/utf8.hpp"

#include <array>
#include <cstdint>

#include <simdjson.h>
#include <utf8proc.h>

#include "core/short_bytes.hpp"
#include "core/words.hpp"

namespace weir::utf8 {

Character first_character(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code_point);
  if (size <= 0) return {.bytes = text.substr(0, 1), .code_point = U'\uFFFD', .valid = false};
  return {.bytes = text.substr(0, size), .code_point = static_cast<char32_t>(code_point), .valid = true};
}

void append(std::string& text, char32_t code_point) {
  std::array<uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  cover_with_words(text.size(),
                   [&]<class Word>(Word, size_t offset) { seen |= folded(load<Word>(&text[offset])); });
  return (seen & words::high_bits) == 0;
}

bool is_valid(std::string_view text) { return simdjson::validate_utf8(text); }

size_t length(std::string_view text) {
  if (is_ascii(text)) return text.size();
  size_t characters = 0;
  for (const char byte : text) characters += starts_character(byte) ? 1 : 0;
  return characters;
}

std::string_view prefix(std::string_view text, size_t characters) {
  if (characters >= text.size()) return text;
  if (is_ascii(text.substr(0, characters))) return text.substr(0, characters);
  for (size_t end = 0; end < text.size(); ++end) {
    if (starts_character(text[end]) && characters-- == 0) return text.substr(0, end);
  }
  return text;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(next.code_point));
    text.remove_prefix(next.bytes.size());
  }
  return width;
}

}  // namespace weir::utf8
