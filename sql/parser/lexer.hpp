#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weir::parser {

struct Token {
  enum class Kind : uint8_t { word, quoted_name, number, text, symbol, invalid, end };

  Kind kind = Kind::end;
  /// A word in upper case, what quotes enclose, a number or symbol as written, or why the token is invalid.
  std::string text;
  uint32_t begin = 0;
  uint32_t end = 0;

  /// Whether this is the given keyword or symbol.
  bool is(std::string_view spelling) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == spelling;
  }
};

/// Splits SQL into tokens. It never throws, so that the statements after a broken one can still be found.
class Lexer {
public:
  explicit Lexer(std::string_view sql, size_t position = 0) : sql_{sql}, position_{position} {}

  Token next();

private:
  bool at(std::string_view prefix) const { return sql_.substr(position_).starts_with(prefix); }
  bool digit_at(size_t position) const;
  void skip_digits();
  /// False at a comment that is never closed.
  bool skip_blanks_and_comments();

  Token scan();
  Token scan_word();
  Token scan_number();
  Token scan_quoted(char quote);
  Token scan_symbol();

  std::string_view sql_;
  size_t position_;
  bool in_hint_ = false;
};

}  // namespace weir::parser
