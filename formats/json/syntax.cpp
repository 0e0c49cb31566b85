#include "formats/json/syntax.hpp"

#include <cmath>

#include "core/ascii.hpp"
#include "core/json_text.hpp"
#include "core/number_text.hpp"
#include "formats/json/bare_value.hpp"
#include "formats/text/value_writer.hpp"
#include "weir/buffer.hpp"

namespace weir::json {
namespace {

static_assert(Buffer::padding >= simdjson::SIMDJSON_PADDING);

constexpr int deepest_nesting = 500;

/// A token runs up to the next, over the spaces between them.
std::string_view without_spaces(std::string_view token) {
  return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

void append_fractional(std::string& out, std::string_view number, Fractions fractions) {
  const double value = parse_double(number).value_or(INFINITY);
  if (fractions == Fractions::as_doubles && std::isfinite(value)) return append_double(out, value);
  const std::string_view mantissa = number.substr(0, number.find_first_of("eE"));
  const std::optional<int64_t> exponent =
      mantissa == number ? 0 : parse_integer(number.substr(mantissa.size() + 1));
  if (!exponent || !fits_integer(*exponent, TypeKind::integer)) {
    throw simdjson::simdjson_error{simdjson::NUMBER_ERROR};
  }
  std::string digits{mantissa};
  std::erase_if(digits, [](char c) { return !ascii::is_digit(c); });
  if (number.starts_with('-') && digits.find_first_not_of('0') != std::string::npos) out += '-';
  const size_t point = mantissa.find('.');
  const size_t scale = point == std::string_view::npos ? 0 : mantissa.size() - point - 1;
  append_stripped_decimal(out, digits, *exponent - static_cast<int64_t>(scale));
}

void close(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

}  // namespace

Start start(Parser& parser, std::string_view record, Document& document) {
  const auto error = parser.iterate(record, record.size() + Buffer::padding).get(document);
  if (error == simdjson::UNESCAPED_CHARS) return Start::has_control_characters;
  if (error != simdjson::SUCCESS) throw simdjson::simdjson_error{error};
  return Start::ok;
}

void require_end(Document& document) {
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
    throw simdjson::simdjson_error{simdjson::TRAILING_CONTENT};
  }
}

void require_depth(int depth) {
  if (depth > deepest_nesting) throw input_error("the JSON is nested more than {} deep", deepest_nesting);
}

std::string_view string_token(Value& value) {
  const std::string_view token = without_spaces(value.raw_json_token());
  if (token.size() < 2 || token.back() != '"') throw simdjson::simdjson_error{simdjson::TAPE_ERROR};
  return token;
}

std::string_view bare_token(Value& value) {
  const std::string_view token = without_spaces(value.raw_json_token());
  if (token.empty() || bare_value_size(token) != token.size()) {
    throw simdjson::simdjson_error{simdjson::NUMBER_ERROR};
  }
  return token;
}

std::string_view raw_key(const simdjson::ondemand::field& field) {
  const char* begin = field.key().raw();
  const char* end = begin;
  while (*end != '"') end += *end == '\\' ? 2 : 1;
  return {begin, end};
}

std::string with_controls_escaped(std::string_view record) {
  std::string result;
  bool in_string = false;
  bool escaped = false;
  for (const char c : record) {
    if (in_string && static_cast<unsigned char>(c) < ' ') {
      if (escaped) throw simdjson::simdjson_error{simdjson::STRING_ERROR};
      result += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    result += c;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
  }
  return result;
}

void append_compact(std::string& out, Value value, Fractions fractions, int depth) {
  require_depth(depth);
  switch (checked(value.type())) {
    case Kind::object:
      out += '{';
      for (auto member : checked(value.get_object())) {
        auto field = checked(std::move(member));
        append_json_string(out, checked(field.unescaped_key()));
        out += ':';
        append_compact(out, field.value(), fractions, depth + 1);
        out += ',';
      }
      return close(out, '}');
    case Kind::array:
      out += '[';
      for (auto element : checked(value.get_array())) {
        append_compact(out, checked(element), fractions, depth + 1);
        out += ',';
      }
      return close(out, ']');
    case Kind::string: return append_json_string(out, checked(value.get_string()));
    default:
      const std::string_view token = bare_token(value);
      if (is_fractional(token)) return append_fractional(out, token, fractions);
      out += token;
  }
}

std::string_view explain(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR: return "it is not UTF-8 text";
    case simdjson::UNCLOSED_STRING: return "a string is not closed";
    case simdjson::STRING_ERROR: return "a string has an invalid escape";
    case simdjson::NUMBER_ERROR: return "a value is not a number, a string, true, false or null";
    case simdjson::INCORRECT_TYPE: return "a record must be an object";
    case simdjson::TRAILING_CONTENT: return "its brackets do not match, or more follows the record";
    default: return "a bracket, comma, colon or quote is missing or out of place";
  }
}

}  // namespace weir::json
