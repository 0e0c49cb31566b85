#include "core/json_text.hpp"

#include <cstdint>

#include "core/bytes.hpp"
#include "core/hex.hpp"
#include "core/words.hpp"

namespace weir {
namespace {

constexpr bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; }

constexpr bool any_needs_escape(uint64_t word) {
  return (words::below(word, ' ') | words::equal_to(word, '"') | words::equal_to(word, '\\')) != 0;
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
