#include <algorithm>
#include <cmath>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/hex.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"
#include "core/time_text.hpp"
#include "core/utf16.hpp"
#include "core/utf8.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using syntax::Literal;

int count_digits(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, ascii::is_digit));
}

int digits_after_point(std::string_view text) {
  return count_digits(text.substr(std::min(text.find('.'), text.size())));
}

Literal number_literal(std::string text) {
  if (text.find_first_of("eE") != std::string::npos) {
    if (!std::isfinite(parse_double(text).value_or(NAN)))
      throw Error{"this number is too large for a DOUBLE"};
    return {Type::float64(), std::move(text)};
  }
  if (text.ends_with('.')) text.pop_back();
  if (const std::optional<int64_t> value = parse_integer(text)) {
    return {fits_integer(*value, TypeKind::integer) ? Type::integer() : Type::bigint(), std::move(text)};
  }
  const int scale = digits_after_point(text);
  const int precision = std::min(count_digits(text), Type::max_decimal_precision);
  if (scale > precision || parse_decimal(text, precision, scale).status != ParsedDecimal::Status::ok) {
    throw input_error("this number has more than {} digits", Type::max_decimal_precision);
  }
  return {Type::decimal(precision, scale), std::move(text)};
}

Literal text_literal(std::string text) {
  return {Type::character(static_cast<int>(utf8::length(text))), std::move(text)};
}

/// Removes `digits` hexadecimal digits from `text`, and returns their value.
uint32_t take_hex(std::string_view& text, size_t digits) {
  const std::optional<uint32_t> value = hex::parse(text, digits);
  if (!value)
    throw input_error("expected {} hexadecimal digits, found {}", digits,
                      quoted_excerpt(text.substr(0, digits)));
  text.remove_prefix(digits);
  return *value;
}

Literal bytes_literal(std::string_view hex) {
  std::string bytes;
  while (!hex.empty()) bytes += static_cast<char>(take_hex(hex, 2));
  return {Type::binary(static_cast<int>(bytes.size())), std::move(bytes)};
}

/// Takes `XXXX`, and a second escape if the two are a UTF-16 pair.
char32_t take_code_point(std::string_view& text, std::string_view introducer) {
  const char32_t high = take_hex(text, 4);
  if (!utf16::is_surrogate(high)) return high;
  if (utf16::is_high(high) && take_prefix(text, introducer)) {
    const char32_t low = take_hex(text, 4);
    if (utf16::is_low(low)) return utf16::code_point_of(high, low);
  }
  throw Error{"this text holds half of a UTF-16 surrogate pair"};
}

/// `text` with what follows each `escape` replaced by `take_escaped`.
template <class TakeEscaped>
std::string unescape(std::string_view text, char escape, TakeEscaped take_escaped) {
  std::string result;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next != escape) {
      result += next;
    } else if (text.starts_with(escape)) {
      result += escape;
      text.remove_prefix(1);
    } else {
      utf8::append(result, take_escaped(text));
    }
  }
  return result;
}

/// `U&'caf\00E9' [UESCAPE '\']`
Literal parse_unicode_text(Tokens& tokens) {
  const std::string text = parse_text(tokens);
  const std::string escape = tokens.accept("UESCAPE") ? parse_text(tokens) : "\\";
  if (escape.size() != 1) throw Error{"UESCAPE takes one ASCII character"};
  return text_literal(
      unescape(text, escape[0], [&](std::string_view& rest) { return take_code_point(rest, escape); }));
}

/// What follows a backslash in `E'a\tb'`.
char32_t take_c_escape(std::string_view& text) {
  constexpr std::string_view letters = "bfnrt";
  constexpr std::string_view controls = "\b\f\n\r\t";
  if (text.empty()) throw Error{"this text ends in a backslash"};
  const utf8::Character first = utf8::first_character(text);
  uint32_t octal = 0;
  const char* end =
      std::from_chars(text.data(), text.data() + std::min<size_t>(text.size(), 3), octal, 8).ptr;
  text.remove_prefix(std::max<size_t>(end - text.data(), first.bytes.size()));
  if (first.bytes >= "0" && first.bytes <= "7") return octal;
  if (first.bytes == "u") return take_code_point(text, "\\u");
  if (first.bytes == "x") return take_hex(text, 2);
  const size_t control = letters.find(first.bytes);
  return control == std::string_view::npos ? first.code_point : static_cast<char32_t>(controls[control]);
}

Literal time_literal(TypeKind kind, std::string_view written) {
  const std::string text{ascii::trim(written)};
  const Type type{kind, std::min(digits_after_point(text), Type::max_time_precision)};
  if (kind == TypeKind::date && !parse_date(text)) {
    throw input_error("{} is not a date such as '2024-12-31'", quoted_excerpt(text));
  }
  if (kind == TypeKind::time && !parse_time(text)) {
    throw input_error("{} is not a time such as '23:59:59.999'", quoted_excerpt(text));
  }
  if (type.is_timestamp() && !parse_timestamp(text, type.precision())) {
    throw input_error("{} is not a timestamp such as '2024-12-31 23:59:59.999'", quoted_excerpt(text));
  }
  return {type, text};
}

/// Takes `prefix` only if text follows it.
bool accept_before_text(Tokens& tokens, std::string_view prefix) {
  const auto length = static_cast<size_t>(std::ranges::count(prefix, ' ') + 1);
  return tokens.at(prefix) && tokens.at(Token::Kind::text, length) && tokens.accept(prefix);
}

std::optional<Literal> accept_prefixed_text(Tokens& tokens) {
  for (const auto& [prefix, kind] : {std::pair{"DATE", TypeKind::date},
                                     {"TIME", TypeKind::time},
                                     {"TIMESTAMP", TypeKind::timestamp},
                                     {"TIMESTAMP WITH LOCAL TIME ZONE", TypeKind::timestamp_ltz}}) {
    if (accept_before_text(tokens, prefix)) return time_literal(kind, parse_text(tokens));
  }
  if (accept_before_text(tokens, "X")) return bytes_literal(parse_text(tokens));
  if (accept_before_text(tokens, "U &")) return parse_unicode_text(tokens);
  if (accept_before_text(tokens, "E")) return text_literal(unescape(parse_text(tokens), '\\', take_c_escape));
  for (const char* charset : {"N", "_UTF8", "_UTF16", "_LATIN1"}) {
    if (accept_before_text(tokens, charset)) return text_literal(parse_text(tokens));
  }
  return std::nullopt;
}

/// JDBC's `{d '2024-12-31'}` and its kin.
std::optional<Literal> accept_escaped_time(Tokens& tokens) {
  const auto kind = tokens.choose<TypeKind>(
      {{"{ D", TypeKind::date}, {"{ T", TypeKind::time}, {"{ TS", TypeKind::timestamp}});
  if (!kind) return std::nullopt;
  const std::string text = parse_text(tokens);
  tokens.expect("}");
  return time_literal(*kind, text);
}

std::optional<Literal> accept_constant(Tokens& tokens) {
  if (tokens.at(Token::Kind::text)) return text_literal(parse_text(tokens));
  if (tokens.at(Token::Kind::number, tokens.at_any({"+", "-"}) ? 1 : 0)) {
    const std::string sign = tokens.accept_any({"+", "-"}) == "-" ? "-" : "";
    return number_literal(sign + tokens.next().text);
  }
  if (const auto truth = tokens.accept_any({"TRUE", "FALSE"}))
    return Literal{Type::boolean(), std::string{*truth}};
  return tokens.at("{") ? accept_escaped_time(tokens) : accept_prefixed_text(tokens);
}

}  // namespace

ExpressionPtr accept_literal(Tokens& tokens) {
  const Span start = tokens.here();
  if (tokens.accept("NULL")) return make_null(start);
  if (tokens.accept("UNKNOWN"))
    return make_expression(syntax::Cast{make_null(start), Type::boolean()}, start);
  try {
    std::optional<Literal> literal = accept_constant(tokens);
    if (!literal) return nullptr;
    literal->type = literal->type.not_null();
    return make_expression(std::move(*literal), tokens.since(start));
  } catch (Error& error) {
    throw std::move(error).at(tokens.since(start));
  }
}

ExpressionPtr make_text(std::string text, Span span) {
  Literal literal = text_literal(std::move(text));
  literal.type = literal.type.not_null();
  return make_expression(std::move(literal), std::move(span));
}

ExpressionPtr make_null(Span span) { return make_expression(Literal{}, std::move(span)); }

std::string parse_text(Tokens& tokens) {
  if (!tokens.at(Token::Kind::text)) throw tokens.expected("text in single quotes");
  const Span start = tokens.here();
  std::string text = tokens.next().text;
  // Text goes on in the next literal only across a line break, so a forgotten comma is still an error.
  while (tokens.at(Token::Kind::text) && !tokens.at("=", 1)) {
    const Span gap{start.script, tokens.since(start).end, tokens.peek().begin};
    if (gap.text().find('\n') == std::string_view::npos) break;
    text += tokens.next().text;
  }
  return text;
}

int64_t parse_count(Tokens& tokens, std::string_view what, int64_t least, int64_t most) {
  const std::optional<int64_t> count =
      tokens.at(Token::Kind::number) ? parse_integer(tokens.peek().text) : std::nullopt;
  if (!count) throw tokens.expected(what);
  if (*count < least || *count > most)
    throw tokens.expected(fmt::format("{} from {} to {}", what, least, most));
  tokens.next();
  return *count;
}

}  // namespace weir::parser
