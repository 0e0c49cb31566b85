#include "sql/parser/parser.hpp"

#include "sql/parser/grammar.hpp"

namespace weir::parser {

Parser::Parser(std::shared_ptr<const Script> script) : tokens_{std::move(script)} {}

std::optional<syntax::Statement> Parser::next() {
  while (tokens_.at(";")) tokens_.next();
  if (tokens_.at(Token::Kind::end)) return std::nullopt;
  const bool is_statement_set = tokens_.at("STATEMENT SET", 1);
  created_name_.reset();
  try {
    created_name_ = peek_created_name();
    return parse_statement(tokens_);
  } catch (const Error&) {
    skip_statement(is_statement_set);
    throw;
  }
}

std::optional<syntax::Name> Parser::peek_created_name() const {
  Tokens ahead = tokens_;
  if (!ahead.accept("CREATE")) return std::nullopt;
  ahead.accept("OR REPLACE");
  ahead.accept("TEMPORARY");
  if (!ahead.accept_any({"TABLE", "VIEW"})) return std::nullopt;
  ahead.accept("IF NOT EXISTS");
  return parse_name(ahead);
}

void Parser::skip_statement(bool is_statement_set) {
  while (!tokens_.at_statement_end() || (is_statement_set && tokens_.at("; INSERT"))) tokens_.next();
  if (is_statement_set) tokens_.accept("; END");
}

}  // namespace weir::parser
