#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

// Flink reserves hundreds of words. Only those that would make the grammar ambiguous are reserved here.
constexpr auto reserved_words = std::to_array<std::string_view>(
    {"AND",    "AS",     "BETWEEN",   "BY",   "CASE",  "DISTINCT", "ELSE", "END",   "EXCEPT", "FROM", "GROUP",
     "HAVING", "IN",     "INTERSECT", "INTO", "IS",    "JOIN",     "LIKE", "NOT",   "NULL",   "ON",   "OR",
     "ORDER",  "SELECT", "TABLE",     "THEN", "UNION", "VALUES",   "WHEN", "WHERE", "WITH"});

/// Names, but never an alias without AS: they may go on with the query, or start the next statement.
constexpr auto clause_words = std::to_array<std::string_view>(
    {"CREATE", "CROSS", "FETCH", "FOR", "FULL", "INNER", "INSERT", "LEFT", "LIMIT", "MATCH_RECOGNIZE",
     "MINUS", "NATURAL", "OFFSET", "OUTER", "QUALIFY", "RIGHT", "TABLESAMPLE", "USING", "WINDOW"});

bool is_among(const Token& token, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

}  // namespace

Error unsupported(std::string_view feature, Span span) {
  return input_error("weir does not support {}", feature).at(std::move(span));
}

bool at_name(Tokens& tokens, size_t ahead) {
  const Token& token = tokens.peek(ahead);
  return token.kind == Token::Kind::quoted_name ||
         (token.kind == Token::Kind::word && !is_among(token, reserved_words));
}

syntax::Identifier parse_identifier(Tokens& tokens) {
  const Span span = tokens.here();
  if (tokens.at(Token::Kind::quoted_name) && !tokens.peek().text.empty()) return {tokens.next().text, span};
  if (!tokens.at(Token::Kind::word)) throw tokens.expected("a name");
  tokens.next();
  return {std::string{span.text()}, span};
}

std::vector<syntax::Identifier> parse_identifiers(Tokens& tokens) {
  return parse_enclosed_list(tokens, parse_identifier);
}

syntax::Name parse_name(Tokens& tokens) {
  Tokens::Nesting nesting{tokens};
  syntax::Name name{{parse_identifier(tokens)}};
  while (!tokens.at(". *") && tokens.accept(".")) {
    nesting.sink();
    name.parts.push_back(parse_identifier(tokens));
  }
  return name;
}

std::optional<syntax::Identifier> accept_alias(Tokens& tokens) {
  if (tokens.accept("AS")) {
    if (tokens.at("FROM")) throw tokens.expected("a name");
  } else if (!at_name(tokens) || is_among(tokens.peek(), clause_words)) {
    return std::nullopt;
  }
  return parse_identifier(tokens);
}

}  // namespace weir::parser
