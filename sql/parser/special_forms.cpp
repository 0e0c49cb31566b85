#include "sql/parser/special_forms.hpp"

#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using Arguments = std::vector<ExpressionPtr>;

ExpressionPtr parse_unit_argument(Tokens& tokens) {
  const Span span = tokens.here();
  return make_text(parse_time_unit(tokens), span);
}

/// Takes `keyword expression` for each keyword in turn, until one is absent. A comma does as well.
Arguments with_clauses(Tokens& tokens, Arguments arguments,
                       std::initializer_list<std::string_view> keywords) {
  for (const std::string_view keyword : keywords) {
    if (!tokens.accept_any({keyword, ","})) break;
    arguments.push_back(parse_expression(tokens));
  }
  return arguments;
}

Arguments parse_extract(Tokens& tokens) {
  const ExpressionPtr unit = parse_unit_argument(tokens);
  tokens.expect("FROM");
  return {unit, parse_expression(tokens)};
}

Arguments parse_rounding(Tokens& tokens) {
  Arguments arguments{parse_expression(tokens)};
  if (tokens.accept("TO")) arguments.push_back(parse_unit_argument(tokens));
  return arguments;
}

Arguments parse_trim(Tokens& tokens) {
  const Span start = tokens.here();
  const auto side = tokens.accept_any({"BOTH", "LEADING", "TRAILING"});
  const ExpressionPtr mode = make_text(std::string{side.value_or("BOTH")}, start);
  const ExpressionPtr space = make_text(" ", start);
  const ExpressionPtr first = tokens.at("FROM") ? space : parse_expression(tokens);
  if (tokens.accept("FROM")) return {mode, first, parse_expression(tokens)};
  return {mode, space, first};
}

Arguments parse_position(Tokens& tokens) {
  const ExpressionPtr needle = parse_arithmetic(tokens);
  tokens.expect("IN");
  return with_clauses(tokens, {needle, parse_expression(tokens)}, {"FROM"});
}

std::optional<Arguments> accept_arguments_of(Tokens& tokens, std::string_view name) {
  if (name == "EXTRACT") return parse_extract(tokens);
  if (name == "FLOOR" || name == "CEIL") return parse_rounding(tokens);
  if (name == "TRIM") return parse_trim(tokens);
  if (name == "POSITION") return parse_position(tokens);
  if (name == "SUBSTRING") return with_clauses(tokens, {parse_expression(tokens)}, {"FROM", "FOR"});
  if (name == "OVERLAY") return with_clauses(tokens, {parse_expression(tokens)}, {"PLACING", "FROM", "FOR"});
  if (name == "TIMESTAMPADD" || name == "TIMESTAMPDIFF") {
    return with_clauses(tokens, {parse_unit_argument(tokens)}, {",", ","});
  }
  return std::nullopt;
}

}  // namespace

bool accept_special_arguments(Tokens& tokens, syntax::Call& call) {
  std::optional<Arguments> arguments = accept_arguments_of(tokens, call.name);
  if (arguments) call.arguments = std::move(*arguments);
  return arguments.has_value();
}

}  // namespace weir::parser
