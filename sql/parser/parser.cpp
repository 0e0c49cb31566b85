#include "sql/parser/parser.hpp"

#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

constexpr size_t max_script_mebibytes = 256;

std::shared_ptr<const Script> within_size_limit(std::shared_ptr<const Script> script) {
  if (script->text.size() <= max_script_mebibytes << 20U) return script;
  throw input_error("{} is larger than {} MiB", script->name, max_script_mebibytes);
}

}  // namespace

Parser::Parser(std::shared_ptr<const Script> script) : tokens_{within_size_limit(std::move(script))} {}

std::optional<syntax::Statement> Parser::next() {
  while (tokens_.at(";")) tokens_.next();
  if (tokens_.at(Token::Kind::end)) return std::nullopt;
  const bool is_statement_set = tokens_.at("STATEMENT SET", 1);
  try {
    return parse_statement(tokens_);
  } catch (const Error&) {
    skip_statement(is_statement_set);
    throw;
  }
}

void Parser::skip_statement(bool is_statement_set) {
  while (!tokens_.at_statement_end() || (is_statement_set && tokens_.at("; INSERT"))) tokens_.next();
  if (is_statement_set) tokens_.accept("; END");
}

}  // namespace weir::parser
