#include "sql/parser/lexer.hpp"

#include <array>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"

namespace weir::parser {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view short_symbols = "()[]{},;.:+-*/%=<>?|&^";
constexpr auto long_symbols = std::to_array<std::string_view>({"/*+", "<=", ">=", "<>", "!=", "||", "=>"});

/// Symbols of other dialects, and what to say about them.
constexpr auto foreign_symbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"==", "Flink SQL has no '==': write '='"},
    {"::", "Flink SQL has no '::': write CAST(value AS type)"},
    {"&&", "Flink SQL has no '&&': write AND"},
});

/// No-break spaces, typographic quotes and the like, which come with SQL pasted from a document, and the wide
/// punctuation of Chinese and Japanese keyboards.
bool is_typographic(char32_t c) {
  const auto among = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  return c <= 0xBF || among(0x2000, 0x206F) || among(0x3000, 0x3003) || among(0x3008, 0x3011) ||
         among(0xFF01, 0xFF0F) || among(0xFF1A, 0xFF20);
}

/// The length of the character that `text` starts with if it may be part of a word; otherwise 0.
size_t word_character(std::string_view text) {
  if (text.empty()) return 0;
  const char c = text.front();
  if (ascii::is_letter(c) || ascii::is_digit(c) || c == '_' || c == '$') return 1;
  const utf8::Character character = utf8::first_character(text);
  return character.valid && !is_typographic(character.code_point) ? character.bytes.size() : 0;
}

Token invalid(std::string why) { return {Token::Kind::invalid, std::move(why)}; }

}  // namespace

Token Lexer::next() {
  const bool closed = skip_blanks_and_comments();
  const size_t begin = position_;
  if (!closed) position_ = sql_.size();
  Token token = closed ? scan() : invalid("this comment is never closed");
  token.begin = static_cast<uint32_t>(begin);
  token.end = static_cast<uint32_t>(position_);
  return token;
}

bool Lexer::digit_at(size_t position) const {
  return position < sql_.size() && ascii::is_digit(sql_[position]);
}

void Lexer::skip_digits() {
  while (digit_at(position_)) ++position_;
}

bool Lexer::skip_blanks_and_comments() {
  while (position_ < sql_.size()) {
    if (ascii::is_space(sql_[position_])) {
      ++position_;
    } else if (at(byte_order_mark)) {
      position_ += byte_order_mark.size();
    } else if (at("--") || at("//")) {
      position_ = std::min(sql_.find_first_of("\r\n", position_), sql_.size());
    } else if (at("/*") && !at("/*+")) {
      const size_t close = sql_.find("*/", position_ + 2);
      if (close == std::string_view::npos) return false;
      position_ = close + 2;
    } else {
      break;
    }
  }
  return true;
}

Token Lexer::scan() {
  if (position_ == sql_.size()) return {};
  const char first = sql_[position_];
  if (digit_at(position_) || (first == '.' && digit_at(position_ + 1))) return scan_number();
  if (first == '\'' || first == '`' || first == '"') return scan_quoted(first);
  if (word_character(sql_.substr(position_)) > 0) return scan_word();
  return scan_symbol();
}

Token Lexer::scan_word() {
  const size_t begin = position_;
  while (const size_t length = word_character(sql_.substr(position_))) position_ += length;
  return {Token::Kind::word, ascii::upper(sql_.substr(begin, position_ - begin))};
}

Token Lexer::scan_number() {
  const size_t begin = position_;
  skip_digits();
  if (at(".")) ++position_;
  skip_digits();
  if (at("e") || at("E")) {
    const size_t mantissa_end = position_++;
    if (at("+") || at("-")) ++position_;
    if (!digit_at(position_)) position_ = mantissa_end;
    skip_digits();
  }
  return {Token::Kind::number, std::string{sql_.substr(begin, position_ - begin)}};
}

Token Lexer::scan_quoted(char quote) {
  std::string content;
  while (true) {
    const size_t close = sql_.find(quote, ++position_);
    if (close == std::string_view::npos) {
      position_ = sql_.size();
      return invalid(fmt::format("this {} is never closed", quote));
    }
    content += sql_.substr(position_, close - position_);
    position_ = close + 1;
    if (!at({&quote, 1})) break;
    content += quote;
  }
  if (quote == '"') return invalid("double quotes mean nothing in Flink SQL: write 'text' or `name`");
  if (!utf8::is_valid(content)) return invalid("this is not valid UTF-8");
  return {quote == '`' ? Token::Kind::quoted_name : Token::Kind::text, std::move(content)};
}

Token Lexer::scan_symbol() {
  const auto take = [&](std::string_view symbol) {
    position_ += symbol.size();
    in_hint_ = symbol == "/*+" || (in_hint_ && symbol != "*/");
    return Token{Token::Kind::symbol, std::string{symbol == "!=" ? "<>" : symbol}};
  };
  if (in_hint_ && at("*/")) return take("*/");
  for (const auto& [symbol, advice] : foreign_symbols) {
    if (!at(symbol)) continue;
    position_ += symbol.size();
    return invalid(std::string{advice});
  }
  for (const std::string_view symbol : long_symbols) {
    if (at(symbol)) return take(symbol);
  }
  const utf8::Character character = utf8::first_character(sql_.substr(position_));
  if (short_symbols.find(character.bytes) != std::string_view::npos) return take(character.bytes);
  position_ += character.bytes.size();
  if (!character.valid) return invalid("this is not valid UTF-8");
  return invalid(fmt::format("unexpected character {} (U+{:04X})", quoted_excerpt(character.bytes),
                             static_cast<uint32_t>(character.code_point)));
}

}  // namespace weir::parser
