#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;

ExpressionPtr accept_subquery(Tokens& tokens) {
  using Kind = syntax::Subquery::Kind;
  const Span start = tokens.here();
  const bool exists = tokens.at("EXISTS (") && tokens.accept("EXISTS");
  if (!exists && !at_enclosed_query(tokens)) return nullptr;
  syntax::Subquery subquery{exists ? Kind::exists : Kind::scalar, parse_enclosed_query(tokens)};
  return make_expression(std::move(subquery), tokens.since(start));
}

ExpressionPtr accept_parenthesised(Tokens& tokens) {
  if (!tokens.at("(")) return nullptr;
  const Span start = tokens.here();
  std::vector<ExpressionPtr> items = parse_enclosed_list(tokens, parse_expression);
  if (items.size() > 1) return make_call("ROW", std::move(items), tokens.since(start));
  const ExpressionPtr enclosed = make_expression(items.front()->node, tokens.since(start));
  const ExpressionPtr interval = accept_interval_between(tokens, *enclosed);
  return interval ? interval : enclosed;
}

/// `a, b` after the WHEN of a simple CASE: whether the operand equals any of them.
ExpressionPtr parse_alternatives(Tokens& tokens, const ExpressionPtr& operand, size_t operand_weight) {
  const Span start = tokens.here();
  std::vector<ExpressionPtr> tests = parse_list(tokens, parse_expression);
  tokens.repeat(tests.size() * operand_weight);
  for (ExpressionPtr& test : tests) test = make_call("=", {operand, test}, test->span);
  return tests.size() == 1 ? tests.front() : make_call("OR", std::move(tests), tokens.since(start));
}

ExpressionPtr accept_case(Tokens& tokens) {
  const Span start = tokens.here();
  if (!tokens.accept("CASE")) return nullptr;
  const size_t weight_before = tokens.weight();
  const ExpressionPtr operand = tokens.at("WHEN") ? nullptr : parse_expression(tokens);
  const size_t operand_weight = tokens.weight() - weight_before;

  std::vector<ExpressionPtr> arguments;
  tokens.expect("WHEN");
  do {
    arguments.push_back(operand ? parse_alternatives(tokens, operand, operand_weight)
                                : parse_expression(tokens));
    tokens.expect("THEN");
    arguments.push_back(parse_expression(tokens));
  } while (tokens.accept("WHEN"));
  arguments.push_back(tokens.accept("ELSE") ? parse_expression(tokens) : make_null(tokens.here()));
  tokens.expect("END");
  return make_call("CASE", std::move(arguments), tokens.since(start));
}

ExpressionPtr accept_cast(Tokens& tokens) {
  const Span start = tokens.here();
  const auto opening = tokens.accept_any({"CAST (", "TRY_CAST ("});
  if (!opening) return nullptr;
  const ExpressionPtr value = parse_expression(tokens);
  tokens.expect("AS");
  const Type type = parse_type(tokens);
  tokens.expect(")");
  return make_expression(syntax::Cast{value, type, opening != "CAST ("}, tokens.since(start));
}

ExpressionPtr accept_collection(Tokens& tokens) {
  const Span start = tokens.here();
  if (!tokens.at_any({"ARRAY [", "MAP [", "MULTISET ["})) return nullptr;
  const std::string name = tokens.next().text;
  tokens.expect("[");
  std::vector<ExpressionPtr> items = parse_list(tokens, parse_expression);
  tokens.expect_any({",", "]"});
  return make_call(name, std::move(items), tokens.since(start));
}

ExpressionPtr parse_name_or_call(Tokens& tokens) {
  if (!at_name(tokens)) {
    const bool is_keyword = tokens.at(Token::Kind::word) && !tokens.at_any({"FROM", "SELECT"});
    throw tokens.expected("an expression")
        .hint(is_keyword ? fmt::format("if it is a name, write `{}`", tokens.here().text()) : "");
  }
  const bool needs_no_parentheses =
      tokens.at_any({"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"});
  if (needs_no_parentheses && !tokens.at("(", 1)) {
    const Span span = tokens.here();
    return make_call(tokens.next().text, {}, span);
  }
  const syntax::Name name = parse_name(tokens);
  if (tokens.at("(")) return parse_call(tokens, name);
  if (tokens.accept(". *")) return make_expression(syntax::Star{name}, tokens.since(name.span()));
  return make_expression(name, name.span());
}

ExpressionPtr parse_primary(Tokens& tokens) {
  for (const auto accept : {accept_literal, accept_interval, accept_subquery, accept_parenthesised,
                            accept_case, accept_cast, accept_collection}) {
    if (ExpressionPtr primary = accept(tokens)) return primary;
  }
  return parse_name_or_call(tokens);
}

}  // namespace

ExpressionPtr parse_operand(Tokens& tokens) {
  Tokens::Nesting nesting{tokens};
  ExpressionPtr operand = parse_primary(tokens);
  while (const auto suffix = tokens.accept_any({"[", "."})) {
    nesting.sink();
    if (suffix == ".") {
      syntax::FieldAccess access{operand, parse_identifier(tokens)};
      operand = make_expression(std::move(access), tokens.since(operand->span));
    } else {
      const ExpressionPtr index = parse_expression(tokens);
      tokens.expect("]");
      operand = make_call("ITEM", {operand, index}, tokens.since(operand->span));
    }
  }
  return operand;
}

}  // namespace weir::parser
