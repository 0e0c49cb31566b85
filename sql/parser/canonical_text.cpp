#include "sql/parser/canonical_text.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/sql_text.hpp"
#include "sql/parser/lexer.hpp"

namespace weir::parser {
namespace {

using syntax::Expression;

/// Flink shows the functions that are not in its SQL grammar as names. These are the usual ones in a table.
constexpr auto functions_shown_as_names = std::to_array<std::string_view>(
    {"GREATEST", "IFNULL", "LEAST", "SOURCE_WATERMARK", "SPLIT", "TO_TIMESTAMP_LTZ"});

/// What only the tree knows about the tokens, by their offsets in the script.
struct Roles {
  std::set<uint32_t> names;
  /// Of negative numbers.
  std::set<uint32_t> signs;

  void collect(const Expression& expression) {
    if (const auto* name = expression.as<syntax::Name>()) {
      for (const syntax::Identifier& part : name->parts) names.insert(part.span.begin);
    } else if (const auto* access = expression.as<syntax::FieldAccess>()) {
      names.insert(access->field.span.begin);
      collect(*access->row);
    } else if (const auto* cast = expression.as<syntax::Cast>()) {
      collect(*cast->value);
    } else if (const auto* call = expression.as<syntax::Call>()) {
      for (const syntax::ExpressionPtr& argument : call->arguments) collect(*argument);
    } else if (expression.span.text().starts_with('-')) {
      signs.insert(expression.span.begin);
    }
  }
};

bool is_any(const Token& token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(spellings, [&](std::string_view spelling) { return token.is(spelling); });
}

bool needs_space(const Token& left, const Token& right) {
  if (is_any(left, {"(", "[", "."}) || is_any(right, {")", "[", "]", ",", "."})) return false;
  if (right.kind == Token::Kind::text && is_any(left, {"X", "E", "N", "&"})) return false;
  if (!right.is("(") || left.kind == Token::Kind::symbol) return !right.is("&");
  return is_any(left, {"AND", "OR", "NOT", "IN", "BETWEEN", "LIKE", "CASE", "WHEN", "THEN", "ELSE", "FROM"});
}

std::string spell_keyword(const Token& token) {
  if (token.is("INT")) return "INTEGER";
  const bool is_plural = is_any(token, {"YEARS", "MONTHS", "DAYS", "HOURS", "MINUTES", "SECONDS"});
  return token.text.substr(0, token.text.size() - (is_plural ? 1 : 0));
}

}  // namespace

std::string canonical_text(const Expression& expression) {
  Roles roles;
  roles.collect(expression);
  const std::string_view sql = std::string_view{expression.span.script->text}.substr(0, expression.span.end);
  Lexer lexer{sql, expression.span.begin};
  std::string text;
  Token previous;
  for (Token token = lexer.next(); token.kind != Token::Kind::end;
       previous = std::exchange(token, lexer.next())) {
    if (previous.is("BETWEEN") && !is_any(token, {"SYMMETRIC", "ASYMMETRIC"})) text += " ASYMMETRIC";
    if (!text.empty() && !roles.signs.contains(previous.begin) && needs_space(previous, token)) text += ' ';
    const std::string_view written = sql.substr(token.begin, token.end - token.begin);
    if (token.kind != Token::Kind::word) {
      text += token.kind == Token::Kind::symbol ? token.text : written;
    } else if (roles.names.contains(token.begin) ||
               std::ranges::count(functions_shown_as_names, token.text) > 0) {
      text += quote_identifier(written);
    } else {
      text += spell_keyword(token);
    }
  }
  return text;
}

}  // namespace weir::parser
