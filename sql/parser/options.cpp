#include "core/ascii.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::Identifier;

/// Hints also take names and numbers where options take only text.
Identifier parse_hint_word(Tokens& tokens) {
  const Span span = tokens.here();
  if (tokens.at(Token::Kind::text) || tokens.at(Token::Kind::number)) return {tokens.next().text, span};
  const syntax::Name name = parse_name(tokens);
  return {name.to_string(), name.span()};
}

syntax::Hint parse_hint(Tokens& tokens) {
  const Identifier name = parse_identifier(tokens);
  syntax::Hint hint{{ascii::upper(name.text), name.span}};
  if (tokens.accept("( )") || !tokens.accept("(")) return hint;
  do {
    const Identifier key = parse_hint_word(tokens);
    if (tokens.accept("=")) {
      const Identifier value = parse_hint_word(tokens);
      hint.options.push_back({key.text, value.text, key.span, value.span});
    } else {
      hint.arguments.push_back(key);
    }
  } while (tokens.expect_any({",", ")"}) == ",");
  return hint;
}

}  // namespace

Identifier parse_option_key(Tokens& tokens) {
  const Span span = tokens.here();
  return {parse_text(tokens), span};
}

syntax::Option parse_option(Tokens& tokens) {
  const Identifier key = parse_option_key(tokens);
  tokens.expect("=");
  const Span value_span = tokens.here();
  return {key.text, parse_text(tokens), key.span, value_span};
}

std::vector<syntax::Option> parse_options(Tokens& tokens) {
  if (tokens.accept("( )")) return {};
  return parse_enclosed_list(tokens, parse_option);
}

std::vector<syntax::Hint> accept_hints(Tokens& tokens) {
  if (!tokens.accept("/*+")) return {};
  std::vector<syntax::Hint> hints = parse_list(tokens, parse_hint);
  tokens.expect("*/");
  return hints;
}

}  // namespace weir::parser
