#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using syntax::Subquery;

/// From the loosest to the tightest. As in Flink, `||` binds like `*`, and IS NULL more loosely than `=`.
enum class Precedence : uint8_t {
  none,
  disjunction,
  conjunction,
  negation,
  test,
  comparison,
  membership,
  sum,
  product,
  sign
};

ExpressionPtr parse_above(Tokens& tokens, Precedence floor);

Precedence next_operator(Tokens& tokens) {
  if (tokens.at_any({",", ")"})) return Precedence::none;
  if (tokens.at_any({"*", "/", "%", "||"})) return Precedence::product;
  if (tokens.at_any({"+", "-"})) return Precedence::sum;
  if (tokens.at_any({"IN", "BETWEEN", "LIKE", "SIMILAR TO"}, tokens.at("NOT") ? 1 : 0)) {
    return Precedence::membership;
  }
  if (tokens.at_any({"=", "<>", "<", "<=", ">", ">=", "OVERLAPS", "IS DISTINCT", "IS NOT DISTINCT"})) {
    return Precedence::comparison;
  }
  if (tokens.at("IS")) return Precedence::test;
  if (tokens.at("AND")) return Precedence::conjunction;
  return tokens.at("OR") ? Precedence::disjunction : Precedence::none;
}

ExpressionPtr negated_if(bool negate, const ExpressionPtr& value) {
  return negate ? make_call("NOT", {value}, value->span) : value;
}

/// The call of an operator whose last token was just taken.
ExpressionPtr finish(Tokens& tokens, std::string_view name, std::vector<ExpressionPtr> operands) {
  Span span = tokens.since(operands.front()->span);
  return make_call(name, std::move(operands), std::move(span));
}

ExpressionPtr parse_chain(Tokens& tokens, const ExpressionPtr& first, std::string_view name,
                          Precedence precedence) {
  std::vector<ExpressionPtr> operands{first};
  while (tokens.accept(name)) operands.push_back(parse_above(tokens, precedence));
  return finish(tokens, name, std::move(operands));
}

ExpressionPtr parse_test(Tokens& tokens, const ExpressionPtr& value) {
  tokens.expect("IS");
  const bool negate = tokens.accept("NOT");
  const std::string_view test = tokens.expect_any({"NULL", "TRUE", "FALSE", "UNKNOWN", "JSON"});
  if (test != "JSON") {
    return finish(tokens, fmt::format("IS {}{}", negate ? "NOT " : "", test == "UNKNOWN" ? "NULL" : test),
                  {value});
  }
  const std::string kind{tokens.accept_any({"VALUE", "OBJECT", "ARRAY", "SCALAR"}).value_or("VALUE")};
  return negated_if(negate, finish(tokens, "IS JSON", {value, make_text(kind, tokens.since(value->span))}));
}

ExpressionPtr parse_subquery(Tokens& tokens, Subquery::Kind kind, const ExpressionPtr& operand,
                             std::string comparison = {}) {
  Subquery subquery{kind, parse_enclosed_query(tokens), operand, std::move(comparison)};
  return make_expression(std::move(subquery), tokens.since(operand->span));
}

ExpressionPtr parse_quantified(Tokens& tokens, const ExpressionPtr& left, const std::string& comparison) {
  const bool all = tokens.next().is("ALL");
  if (!at_enclosed_query(tokens)) {
    std::vector<ExpressionPtr> tests = parse_enclosed_list(tokens, parse_expression);
    for (ExpressionPtr& item : tests) item = finish(tokens, comparison, {left, item});
    return finish(tokens, all ? "AND" : "OR", std::move(tests));
  }
  if (comparison == (all ? "<>" : "=")) {
    return negated_if(all, parse_subquery(tokens, Subquery::Kind::in, left));
  }
  return parse_subquery(tokens, all ? Subquery::Kind::all : Subquery::Kind::some, left, comparison);
}

const std::vector<ExpressionPtr>& period_of(const ExpressionPtr& operand) {
  const auto* row = operand->as<syntax::Call>();
  if (row != nullptr && (row->name == "ROW" || row->name == "PERIOD") && row->arguments.size() == 2) {
    return row->arguments;
  }
  throw input_error("OVERLAPS needs a (start, end) on either side").at(operand->span);
}

ExpressionPtr parse_comparison(Tokens& tokens, const ExpressionPtr& left) {
  if (tokens.accept("IS")) {
    const bool negate = tokens.accept("NOT");
    tokens.expect("DISTINCT FROM");
    const ExpressionPtr right = parse_above(tokens, Precedence::comparison);
    return negated_if(negate, finish(tokens, "IS DISTINCT FROM", {left, right}));
  }
  const std::string name = tokens.next().text;
  if (tokens.at_any({"SOME (", "ANY (", "ALL ("})) return parse_quantified(tokens, left, name);
  const ExpressionPtr right = parse_above(tokens, Precedence::comparison);
  if (name != "OVERLAPS") return finish(tokens, name, {left, right});
  const auto& first = period_of(left);
  const auto& second = period_of(right);
  return make_call(name, {first[0], first[1], second[0], second[1]}, tokens.since(left->span));
}

ExpressionPtr parse_membership(Tokens& tokens, const ExpressionPtr& value) {
  if (tokens.accept("IN")) {
    if (at_enclosed_query(tokens)) return parse_subquery(tokens, Subquery::Kind::in, value);
    std::vector<ExpressionPtr> operands = parse_enclosed_list(tokens, parse_expression);
    operands.insert(operands.begin(), value);
    return finish(tokens, "IN", std::move(operands));
  }
  if (tokens.accept("BETWEEN")) {
    const bool symmetric = tokens.accept_any({"SYMMETRIC", "ASYMMETRIC"}) == "SYMMETRIC";
    const ExpressionPtr low = parse_arithmetic(tokens);
    tokens.expect("AND");
    return finish(tokens, symmetric ? "BETWEEN SYMMETRIC" : "BETWEEN",
                  {value, low, parse_arithmetic(tokens)});
  }
  const std::string_view name = tokens.expect_any({"LIKE", "SIMILAR TO"});
  std::vector<ExpressionPtr> operands{value, parse_arithmetic(tokens)};
  if (tokens.accept("ESCAPE")) operands.push_back(parse_arithmetic(tokens));
  return finish(tokens, name, std::move(operands));
}

ExpressionPtr parse_operator(Tokens& tokens, const ExpressionPtr& left, Precedence precedence) {
  switch (precedence) {
    case Precedence::disjunction: return parse_chain(tokens, left, "OR", precedence);
    case Precedence::conjunction: return parse_chain(tokens, left, "AND", precedence);
    case Precedence::test: return parse_test(tokens, left);
    case Precedence::comparison: return parse_comparison(tokens, left);
    case Precedence::membership: {
      const bool negate = tokens.accept("NOT");
      return negated_if(negate, parse_membership(tokens, left));
    }
    default: {
      const std::string name = tokens.next().text;
      return finish(tokens, name, {left, parse_above(tokens, precedence)});
    }
  }
}

ExpressionPtr parse_prefixed(Tokens& tokens) {
  const bool is_sign = tokens.at_any({"+", "-"}) && !tokens.at(Token::Kind::number, 1);
  const bool is_match_scope = tokens.at_any({"RUNNING", "FINAL"}) && at_name(tokens, 1) && tokens.at("(", 2);
  const bool is_negation = tokens.at("NOT");
  if (!is_sign && !is_match_scope && !is_negation) return parse_operand(tokens);
  const Span start = tokens.here();
  const std::string name = tokens.next().text;
  const ExpressionPtr operand = parse_above(tokens, is_negation ? Precedence::negation : Precedence::sign);
  return make_call(name, {operand}, tokens.since(start));
}

/// An expression whose operators all bind more tightly than `floor`.
ExpressionPtr parse_above(Tokens& tokens, Precedence floor) {
  Tokens::Nesting nesting{tokens};
  ExpressionPtr left = parse_prefixed(tokens);
  for (Precedence next = next_operator(tokens); next > floor; next = next_operator(tokens)) {
    nesting.sink();
    left = parse_operator(tokens, left, next);
  }
  return left;
}

}  // namespace

ExpressionPtr parse_expression(Tokens& tokens) { return parse_above(tokens, Precedence::none); }

ExpressionPtr parse_arithmetic(Tokens& tokens) { return parse_above(tokens, Precedence::membership); }

ExpressionPtr make_expression(decltype(syntax::Expression::node) node, Span span) {
  return std::make_shared<const syntax::Expression>(syntax::Expression{std::move(node), std::move(span)});
}

ExpressionPtr make_call(std::string_view name, std::vector<ExpressionPtr> arguments, Span span) {
  return make_expression(syntax::Call{std::string{name}, std::move(arguments)}, std::move(span));
}

}  // namespace weir::parser
