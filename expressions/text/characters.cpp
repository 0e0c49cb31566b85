#include "expressions/text/characters.hpp"

#include <bit>
#include <cstring>

#include "core/short_bytes.hpp"
#include "expressions/text/byte_places.hpp"

namespace weir {

size_t find_text(std::string_view text, std::string_view needle, size_t from) {
  // `memmem` first builds a table, which a short needle does not repay.
  constexpr size_t short_needle = 32;
  if (needle.size() > short_needle) {
    const void* found = memmem(text.data() + from, text.size() - from, needle.data(), needle.size());
    return found == nullptr ? not_found : static_cast<const char*>(found) - text.data();
  }
  if (needle.empty()) return from;
  // Few places have both the needle's first byte and its last.
  for (const size_t last = needle.size() - 1; from + last < text.size(); from += text_block_size) {
    uint64_t places =
        places_of(needle.front(), text.substr(from)) & places_of(needle.back(), text.substr(from + last));
    for (; places != 0; places &= places - 1) {
      const size_t place = from + std::countr_zero(places);
      if (same_bytes({&text[place], needle.size()}, needle)) return place;
    }
  }
  return not_found;
}

std::string_view last_characters(std::string_view text, size_t count) {
  if (count >= text.size()) return text;
  if (const std::string_view tail = text.substr(text.size() - count); utf8::is_ascii(tail)) return tail;
  size_t start = text.size();
  for (; count > 0 && start > 0; --count) start -= back_character(text.substr(0, start)).size();
  return text.substr(start);
}

std::string_view as_valid_utf8(std::string_view bytes, std::string& scratch) {
  if (utf8::is_ascii(bytes)) return bytes;
  scratch.clear();
  while (!bytes.empty()) {
    const utf8::Character next = utf8::first_character(bytes);
    utf8::append(scratch, next.code_point);
    bytes.remove_prefix(next.bytes.size());
  }
  return scratch;
}

namespace utf16 {
namespace {

constexpr size_t units_started_by(char byte) {
  if (static_cast<unsigned char>(byte) >= 0xF0) return 2;
  return utf8::starts_character(byte) ? 1 : 0;
}

}  // namespace

size_t length(std::string_view text) {
  if (utf8::is_ascii(text)) return text.size();
  size_t units = 0;
  for (const char byte : text) units += units_started_by(byte);
  return units;
}

std::string_view prefix(std::string_view text, size_t units) {
  if (units >= text.size()) return text;
  if (utf8::is_ascii(text.substr(0, units))) return text.substr(0, units);
  size_t end = 0;
  for (; end < text.size() && units_started_by(text[end]) <= units; ++end)
    units -= units_started_by(text[end]);
  return text.substr(0, end);
}

}  // namespace utf16
}  // namespace weir
