#include "core/json_text.hpp"

#include <cstdint>

#include "core/bytes.hpp"
#include "core/hex.hpp"

namespace weir {
namespace {

constexpr bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; }

constexpr uint64_t in_each_byte(uint64_t byte) { return byte * 0x0101010101010101; }

// Subtracting `bound` from a byte below it, and from no other ASCII byte, turns its high bit on.
constexpr bool has_byte_below(uint64_t word, uint64_t bound) {
  return ((word - in_each_byte(bound)) & ~word & in_each_byte(0x80)) != 0;
}

constexpr bool any_needs_escape(uint64_t word) {
  return has_byte_below(word, ' ') || has_byte_below(word ^ in_each_byte('"'), 1) ||
         has_byte_below(word ^ in_each_byte('\\'), 1);
}

size_t plain_length(std::string_view text) {
  size_t end = 0;
  while (end + sizeof(uint64_t) <= text.size() && !any_needs_escape(load<uint64_t>(&text[end]))) {
    end += sizeof(uint64_t);
  }
  while (end < text.size() && !needs_escape(text[end])) ++end;
  return end;
}

void append_escape(std::string& out, char c) {
  constexpr std::string_view named = "\"\\\b\f\n\r\t";
  constexpr std::string_view names = "\"\\bfnrt";

  out += '\\';
  if (const size_t index = named.find(c); index != std::string_view::npos) {
    out += names[index];
  } else {
    out.append("u00").append(hex::upper(c));
  }
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const size_t plain = plain_length(text);
    out.append(text.data(), plain);
    if (plain == text.size()) break;
    append_escape(out, text[plain]);
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

}  // namespace weir
