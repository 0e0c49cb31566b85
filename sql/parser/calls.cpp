#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::Call;
using syntax::ExpressionPtr;
using syntax::FrameBound;

ExpressionPtr parse_argument(Tokens& tokens) {
  const Span start = tokens.here();
  if (tokens.accept_any({"*", "( * )"})) return make_expression(syntax::Star{}, tokens.since(start));
  if (!tokens.at("SELECT")) return parse_expression(tokens);
  syntax::Subquery subquery{syntax::Subquery::Kind::scalar, parse_query(tokens)};
  return make_expression(std::move(subquery), tokens.since(start));
}

void accept_null_treatment(Tokens& tokens, Call& call) {
  if (const auto ignore = tokens.choose<bool>({{"IGNORE NULLS", true}, {"RESPECT NULLS", false}})) {
    call.ignore_nulls = ignore;
  }
}

void parse_arguments(Tokens& tokens, Call& call) {
  if (tokens.at(")")) return;
  call.distinct = tokens.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
  do {
    if (auto name = accept_argument_name(tokens)) call.argument_names.push_back(std::move(*name));
    call.arguments.push_back(parse_argument(tokens));
    if (!call.argument_names.empty() && call.argument_names.size() != call.arguments.size()) {
      throw input_error("either all arguments have names, or none has").at(call.arguments.back()->span);
    }
  } while (tokens.accept(","));
  accept_null_treatment(tokens, call);
  if (tokens.at("ORDER BY")) throw unsupported("ORDER BY inside a function's arguments", tokens.here());
}

FrameBound parse_frame_bound(Tokens& tokens) {
  using Kind = FrameBound::Kind;
  if (tokens.accept("CURRENT ROW")) return {};
  const ExpressionPtr offset = tokens.accept("UNBOUNDED") ? nullptr : parse_arithmetic(tokens);
  if (tokens.expect_any({"PRECEDING", "FOLLOWING"}) == "PRECEDING") {
    return {offset ? Kind::preceding : Kind::unbounded_preceding, offset};
  }
  return {offset ? Kind::following : Kind::unbounded_following, offset};
}

std::optional<syntax::Frame> accept_frame(Tokens& tokens) {
  using Unit = syntax::Frame::Unit;
  const Span start = tokens.here();
  const auto unit = tokens.choose<Unit>({{"ROWS", Unit::rows}, {"RANGE", Unit::range}});
  if (!unit) return std::nullopt;
  const bool has_end = tokens.accept("BETWEEN");
  syntax::Frame frame{*unit, parse_frame_bound(tokens)};
  if (has_end) {
    tokens.expect("AND");
    frame.end = parse_frame_bound(tokens);
  }
  if (tokens.at("EXCLUDE")) throw unsupported("EXCLUDE in a window frame", tokens.here());
  frame.span = tokens.since(start);
  return frame;
}

syntax::SortKey parse_sort_key(Tokens& tokens) {
  return {parse_expression(tokens), tokens.accept_any({"ASC", "DESC"}) == "DESC",
          tokens.choose<bool>({{"NULLS FIRST", true}, {"NULLS LAST", false}})};
}

}  // namespace

ExpressionPtr parse_call(Tokens& tokens, const syntax::Name& name) {
  Call call{ascii::upper(name.to_string())};
  if (call.name == "CEILING") call.name = "CEIL";
  tokens.expect("(");
  if (!accept_special_arguments(tokens, call) && !accept_json_arguments(tokens, call)) {
    parse_arguments(tokens, call);
  }
  tokens.expect(")");

  accept_null_treatment(tokens, call);
  if (tokens.at("WITHIN GROUP")) throw unsupported("WITHIN GROUP", tokens.here());
  if (tokens.accept("FILTER (")) {
    tokens.expect("WHERE");
    call.filter = parse_expression(tokens);
    tokens.expect(")");
  }
  if (tokens.accept("OVER")) call.over = std::make_shared<const syntax::Window>(parse_window(tokens));
  return make_expression(std::move(call), tokens.since(name.span()));
}

std::optional<syntax::Identifier> accept_argument_name(Tokens& tokens) {
  if (!tokens.at("=>", 1)) return std::nullopt;
  const syntax::Identifier name = parse_identifier(tokens);
  tokens.expect("=>");
  return syntax::Identifier{ascii::upper(name.text), name.span};
}

syntax::Window parse_window(Tokens& tokens) {
  const Span start = tokens.here();
  syntax::Window window;
  if (tokens.accept("(")) {
    const bool has_base = at_name(tokens) && !tokens.at_any({"ROWS", "RANGE"}) && !tokens.at("BY", 1);
    if (has_base) window.base = parse_identifier(tokens);
    window.partition_by = accept_partition_by(tokens);
    window.order_by = accept_order_by(tokens);
    window.frame = accept_frame(tokens);
    tokens.expect(")");
  } else {
    window.base = parse_identifier(tokens);
  }
  window.span = tokens.since(start);
  return window;
}

std::vector<ExpressionPtr> accept_partition_by(Tokens& tokens) {
  if (!tokens.accept("PARTITION")) return {};
  tokens.expect("BY");
  return parse_list(tokens, parse_expression);
}

std::vector<syntax::SortKey> accept_order_by(Tokens& tokens) {
  if (!tokens.accept("ORDER")) return {};
  tokens.expect("BY");
  return parse_list(tokens, parse_sort_key);
}

}  // namespace weir::parser
