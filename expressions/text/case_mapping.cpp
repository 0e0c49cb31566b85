#include "expressions/text/case_mapping.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <utf8proc.h>

#include "core/short_bytes.hpp"
#include "core/words.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

using CodePoint = utf8proc_int32_t;

CodePoint first_code_point(std::string_view text) {
  return static_cast<CodePoint>(utf8::first_character(text).code_point);
}

void append_code_point(TextBuffer& out, CodePoint code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = static_cast<size_t>(utf8proc_encode_char(code_point, bytes.data()));
  out.append({reinterpret_cast<const char*>(bytes.data()), size});
}

bool is_cased(CodePoint code_point) {
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

// utf8proc maps one character to one. Those whose capitals are several are those that fold to several.
void append_capital(TextBuffer& out, CodePoint code_point) {
  std::array<CodePoint, 4> folded{};
  const auto count =
      utf8proc_decompose_char(code_point, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count > 1 && utf8proc_category(code_point) != UTF8PROC_CATEGORY_LU) {
    for (const CodePoint part : std::span{folded}.first(count))
      append_code_point(out, utf8proc_toupper(part));
  } else {
    append_code_point(out, utf8proc_toupper(code_point));
  }
}

/// Changes the case of the letters from `first` to `last` in ASCII text.
void append_flipped(TextBuffer& out, std::string_view text, char first, char last) {
  const auto flip = [=](uint64_t word) {
    const uint64_t letters = words::below(word, static_cast<char>(last + 1)) & ~words::below(word, first);
    return word ^ (letters >> 2);
  };
  char* result = out.extend(text.size());
  cover_with_words(text.size(), [&]<class Word>(Word, size_t offset) {
    using Part = std::conditional_t<(sizeof(Word) > sizeof(uint64_t)), uint64_t, Word>;
    for (size_t at = offset; at < offset + sizeof(Word); at += sizeof(Part))
      store(result + at, static_cast<Part>(flip(load<Part>(&text[at]))));
  });
}

bool starts_cased(std::string_view text) { return !text.empty() && is_cased(first_code_point(text)); }

}  // namespace

void append_upper(TextBuffer& out, std::string_view text) {
  if (utf8::is_ascii(text)) return append_flipped(out, text, 'a', 'z');
  for_each_character(text,
                     [&](std::string_view character) { append_capital(out, first_code_point(character)); });
}

void append_lower(TextBuffer& out, std::string_view text) {
  if (utf8::is_ascii(text)) return append_flipped(out, text, 'A', 'Z');
  std::string_view previous;
  for_each_character(text, [&](std::string_view character) {
    const std::string_view rest{character.end(), text.end()};
    if (character == "Σ" && starts_cased(previous) && !starts_cased(rest)) {
      out.append("ς");
    } else if (character == "İ") {
      out.append("i\u0307");
    } else {
      append_code_point(out, utf8proc_tolower(first_code_point(character)));
    }
    previous = character;
  });
}

bool is_letter(char32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(static_cast<CodePoint>(code_point));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool is_decimal_digit(char32_t code_point) {
  return utf8proc_category(static_cast<CodePoint>(code_point)) == UTF8PROC_CATEGORY_ND;
}

}  // namespace weir
