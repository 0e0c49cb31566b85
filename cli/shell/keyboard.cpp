#include "cli/shell/keyboard.hpp"

#include <utility>

#include "core/utf8.hpp"

namespace weir::cli {
namespace {

/// A terminal puts these around pasted text, when asked to.
constexpr std::string_view opening_bracket = "\x1b[200~";
constexpr std::string_view closing_bracket = "\x1b[201~";

/// Without brackets, a paste shows by coming with a line break: nobody types that fast.
bool has_whole_line(std::string_view bytes) {
  return bytes.size() > 1 && bytes.find_first_of("\r\n") != std::string_view::npos;
}

bool may_be_cut_short(std::string_view rest) {
  if (rest.size() < opening_bracket.size() &&
      (opening_bracket.starts_with(rest) || closing_bracket.starts_with(rest)))
    return true;
  return rest.size() < 4 && !utf8::first_character(rest).valid &&
         !utf8::is_ascii(rest.substr(rest.size() - 1));
}

}  // namespace

void Keyboard::feed(std::string_view bytes) {
  const std::string all = std::exchange(partial_, {}).append(bytes);
  const bool looks_pasted = has_whole_line(bytes);
  std::string_view rest = all;
  while (!rest.empty() && !may_be_cut_short(rest)) {
    if (rest.starts_with(opening_bracket) || rest.starts_with(closing_bracket)) {
      in_brackets_ = rest.starts_with(opening_bracket);
      rest.remove_prefix(opening_bracket.size());
      continue;
    }
    const utf8::Character next = utf8::first_character(rest);
    add(next.code_point, looks_pasted);
    rest.remove_prefix(next.bytes.size());
  }
  partial_ = rest;
}

void Keyboard::add(char32_t character, bool looks_pasted) {
  const bool ends_crlf = std::exchange(after_return_, character == '\r') && character == '\n';
  if (character == '\r') character = '\n';
  const bool is_command = (character < ' ' && character != '\n' && character != '\t') || character == '\x7f';
  if (!ends_crlf && (!in_brackets_ || !is_command))
    keys_.push_back({character, in_brackets_ || looks_pasted});
}

bool Keyboard::is_paste(std::string_view bytes) const {
  return in_brackets_ || bytes.starts_with(opening_bracket) || has_whole_line(bytes);
}

std::optional<Key> Keyboard::take() {
  if (keys_.empty()) return std::nullopt;
  const Key key = keys_.front();
  keys_.pop_front();
  return key;
}

}  // namespace weir::cli
