#include "core/json_text.hpp"

#include <cstdint>

#include "core/bytes.hpp"
#include "core/hex.hpp"
#include "core/words.hpp"

namespace weir {
namespace {

constexpr bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; }

constexpr uint64_t bytes_to_escape(uint64_t word) {
  return words::below(word, ' ') | words::equal_to(word, '"') | words::equal_to(word, '\\');
}

size_t plain_length(std::string_view text) {
  size_t end = 0;
  while (end + sizeof(uint64_t) <= text.size() && bytes_to_escape(load<uint64_t>(&text[end])) == 0) {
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
  if (words::any_of(text, [](uint64_t word) { return bytes_to_escape(word); })) {
    for (size_t plain = 0; (plain = plain_length(text)) < text.size(); text.remove_prefix(plain + 1))
      append_escape(out.append(text.data(), plain), text[plain]);
  }
  out.append(text);
  out += '"';
}

}  // namespace weir
