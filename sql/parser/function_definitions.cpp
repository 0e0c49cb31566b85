#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::FunctionDefinition;
using Scope = FunctionDefinition::Scope;
using Verb = FunctionDefinition::Verb;

/// The class is looked up among the functions that C++ has provided, so its language and its files say
/// nothing.
void skip_whereabouts(Tokens& tokens) {
  if (tokens.accept("LANGUAGE")) tokens.expect_any({"JAVA", "SCALA", "PYTHON"});
  if (!tokens.accept("USING")) return;
  parse_list(tokens, [](Tokens& rest) {
    rest.expect_any({"JAR", "ARTIFACT"});
    return parse_text(rest);
  });
}

}  // namespace

std::optional<FunctionDefinition> accept_function_definition(Tokens& tokens) {
  if (!tokens.at_any({"CREATE", "ALTER", "DROP"}) ||
      !tokens.at_any({"FUNCTION", "TEMPORARY FUNCTION", "TEMPORARY SYSTEM FUNCTION"}, 1)) {
    return std::nullopt;
  }
  FunctionDefinition function;
  function.verb =
      *tokens.choose<Verb>({{"CREATE", Verb::create}, {"ALTER", Verb::alter}, {"DROP", Verb::drop}});
  function.scope = *tokens.choose<Scope>({{"FUNCTION", Scope::permanent},
                                          {"TEMPORARY FUNCTION", Scope::temporary},
                                          {"TEMPORARY SYSTEM FUNCTION", Scope::system}});
  function.conditional = tokens.accept(function.verb == Verb::create ? "IF NOT EXISTS" : "IF EXISTS");
  function.name = parse_name(tokens);
  if (function.verb == Verb::drop) return function;
  tokens.expect("AS");
  const Span start = tokens.here();
  function.class_name = {parse_text(tokens), tokens.since(start)};
  skip_whereabouts(tokens);
  return function;
}

}  // namespace weir::parser
