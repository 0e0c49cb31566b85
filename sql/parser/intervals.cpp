#include <algorithm>
#include <array>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;

constexpr auto time_units = std::to_array<std::string_view>(
    {"MILLENNIUM", "CENTURY", "DECADE", "YEAR", "ISOYEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOY", "DOW",
     "ISODOW", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND", "EPOCH"});

struct IntervalField {
  std::string_view unit;
  TypeKind kind;
  /// In months or milliseconds.
  int64_t size;
  /// What stands between the field before it in this table and this one, if they can be written together.
  std::string_view separator;
};

constexpr auto interval_fields = std::to_array<IntervalField>({
    {"QUARTER", TypeKind::interval_months, 3},
    {"YEAR", TypeKind::interval_months, 12},
    {"MONTH", TypeKind::interval_months, 1, "-"},
    {"WEEK", TypeKind::interval_millis, 7 * millis_per_day},
    {"DAY", TypeKind::interval_millis, millis_per_day},
    {"HOUR", TypeKind::interval_millis, millis_per_hour, " "},
    {"MINUTE", TypeKind::interval_millis, millis_per_minute, ":"},
    {"SECOND", TypeKind::interval_millis, millis_per_second, ":"},
    {"MILLISECOND", TypeKind::interval_millis, 1},
});

/// From the largest to the smallest.
using Fields = std::span<const IntervalField>;

std::string_view standard_unit(std::string_view word) {
  constexpr std::string_view jdbc_prefix = "SQL_TSI_";
  if (word.starts_with(jdbc_prefix)) word.remove_prefix(jdbc_prefix.size());
  if (word.ends_with('S')) word.remove_suffix(1);
  if (word == "DAYOFWEEK") return "DOW";
  if (word == "DAYOFYEAR") return "DOY";
  return word == "FRAC_SECOND" ? "NANOSECOND" : word;
}

bool at_time_unit(Tokens& tokens, size_t ahead) {
  return tokens.at(Token::Kind::word, ahead) &&
         std::ranges::count(time_units, standard_unit(tokens.peek(ahead).text)) > 0;
}

const IntervalField* parse_field(Tokens& tokens) {
  const Span span = tokens.here();
  const std::string unit = parse_time_unit(tokens);
  const auto* field = std::ranges::find(interval_fields, unit, &IntervalField::unit);
  if (field == interval_fields.end()) throw input_error("an interval cannot be in {}", unit).at(span);
  if (tokens.at("(")) {
    parse_enclosed_list(tokens, [](Tokens& list) { return parse_count(list, "a precision", 0, 10); });
  }
  return field;
}

Fields parse_fields(Tokens& tokens) {
  const IntervalField* first = parse_field(tokens);
  // Any other TO may belong to a FLOOR around the interval.
  for (const auto* last = first + 1; last != interval_fields.end() && !last->separator.empty(); ++last) {
    if (tokens.at("TO") && standard_unit(tokens.peek(1).text) == last->unit) {
      tokens.next();
      return {first, parse_field(tokens) + 1};
    }
  }
  return {first, 1};
}

/// The months or milliseconds that `1 02:03:04.5` and the like stand for.
std::optional<int64_t> interval_value(std::string_view text, Fields fields) {
  const bool negative = take_prefix(text, "-");
  if (!negative) take_prefix(text, "+");
  int64_t total = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i > 0 && !take_prefix(text, fields[i].separator)) return std::nullopt;
    const std::optional<int64_t> count = parse_integer(take_digits(text));
    const int64_t limit = i == 0 ? INT32_MAX : fields[i - 1].size / fields[i].size - 1;
    if (!count || *count > limit) return std::nullopt;
    total += *count * fields[i].size;
  }
  if (fields.back().unit == "SECOND" && take_prefix(text, ".")) {
    total += *parse_integer((std::string{take_digits(text)} + "000").substr(0, 3));
  }
  if (!text.empty()) return std::nullopt;
  return negative ? -total : total;
}

/// As an operand, `(a - b)` would take the unit that follows it.
ExpressionPtr parse_interval_count(Tokens& tokens) {
  if (!tokens.at("(") || at_enclosed_query(tokens)) return parse_operand(tokens);
  tokens.expect("(");
  ExpressionPtr count = parse_expression(tokens);
  tokens.expect(")");
  return count;
}

ExpressionPtr make_interval(Fields fields, int64_t value, Span span) {
  return make_expression(syntax::Literal{Type{fields.front().kind}.not_null(), std::to_string(value)},
                         std::move(span));
}

}  // namespace

std::string parse_time_unit(Tokens& tokens) {
  if (at_time_unit(tokens, 0)) return std::string{standard_unit(tokens.next().text)};
  tokens.could_be({"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND"});
  throw tokens.expected("a unit of time, such as DAY or SECOND");
}

ExpressionPtr accept_interval_between(Tokens& tokens, const syntax::Expression& enclosed) {
  const auto* difference = enclosed.as<syntax::Call>();
  if (difference == nullptr || difference->name != "-" || difference->arguments.size() != 2) return nullptr;
  // Flink reserves these words, so no alias is lost. Other units are not reserved, and stay aliases.
  if (!tokens.at_any({"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"})) return nullptr;
  const Span start = tokens.here();
  const std::string unit{parse_fields(tokens).front().unit};
  return make_call("INTERVAL BETWEEN",
                   {make_text(unit, tokens.since(start)), difference->arguments[1], difference->arguments[0]},
                   tokens.since(enclosed.span));
}

ExpressionPtr accept_interval(Tokens& tokens) {
  if (!tokens.at("INTERVAL")) return nullptr;
  const size_t value_at = tokens.at_any({"+", "-"}, 1) ? 2 : 1;
  const bool is_literal = tokens.at(Token::Kind::text, value_at) ||
                          (tokens.at(Token::Kind::number, value_at) && at_time_unit(tokens, value_at + 1));
  if (!is_literal && !tokens.at("(", 1) && !(at_name(tokens, 1) && at_time_unit(tokens, 2))) return nullptr;

  const Span start = tokens.here();
  tokens.next();
  if (!is_literal) {
    const ExpressionPtr count = parse_interval_count(tokens);
    const Fields field{parse_field(tokens), 1};
    const Span span = tokens.since(start);
    return make_call("*", {count, make_interval(field, field.front().size, span)}, span);
  }
  const int sign = tokens.accept_any({"+", "-"}) == "-" ? -1 : 1;
  const std::string text = tokens.next().text;
  const Span fields_start = tokens.here();
  const Fields fields = parse_fields(tokens);
  const std::optional<int64_t> value = interval_value(ascii::trim(text), fields);
  if (!value) {
    throw input_error("{} is not an interval in {}", quoted_excerpt(text), tokens.since(fields_start).text())
        .at(tokens.since(start));
  }
  return make_interval(fields, sign * *value, tokens.since(start));
}

}  // namespace weir::parser
