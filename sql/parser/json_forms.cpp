#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using Arguments = std::vector<ExpressionPtr>;

ExpressionPtr keyword(Tokens& tokens, std::string_view text) {
  return make_text(std::string{text}, tokens.here());
}

Arguments parse_json_and_path(Tokens& tokens) {
  const ExpressionPtr json = parse_expression(tokens);
  tokens.expect(",");
  return {json, parse_expression(tokens)};
}

ExpressionPtr accept_returning(Tokens& tokens) {
  const Span span = tokens.here();
  const Type type = tokens.accept("RETURNING") ? parse_type(tokens) : Type::string();
  return make_expression(syntax::Cast{make_null(span), type.with_nullable(true)}, span);
}

struct Behaviour {
  ExpressionPtr action;
  ExpressionPtr default_value;
};

struct Behaviours {
  Behaviour on_empty;
  Behaviour on_error;
};

/// Any number of `action ON EMPTY` and `action ON ERROR`.
Behaviours accept_behaviours(Tokens& tokens, std::initializer_list<std::string_view> actions) {
  const Behaviour null{keyword(tokens, "NULL"), make_null(tokens.here())};
  Behaviours behaviours{null, null};
  while (const auto action = tokens.accept_any(actions)) {
    const Behaviour behaviour{keyword(tokens, *action),
                              action == "DEFAULT" ? parse_expression(tokens) : null.default_value};
    tokens.expect("ON");
    (tokens.expect_any({"EMPTY", "ERROR"}) == "EMPTY" ? behaviours.on_empty : behaviours.on_error) =
        behaviour;
  }
  return behaviours;
}

Arguments parse_exists(Tokens& tokens) {
  Arguments arguments = parse_json_and_path(tokens);
  const auto on_error = tokens.accept_any({"TRUE", "FALSE", "UNKNOWN", "ERROR"});
  if (on_error) tokens.expect("ON ERROR");
  arguments.push_back(keyword(tokens, on_error.value_or("FALSE")));
  return arguments;
}

Arguments parse_value(Tokens& tokens) {
  Arguments arguments = parse_json_and_path(tokens);
  arguments.push_back(accept_returning(tokens));
  const auto [on_empty, on_error] = accept_behaviours(tokens, {"NULL", "ERROR", "DEFAULT"});
  arguments.insert(arguments.end(),
                   {on_empty.action, on_empty.default_value, on_error.action, on_error.default_value});
  return arguments;
}

std::string_view accept_wrapper(Tokens& tokens) {
  const auto with = tokens.accept_any({"WITH", "WITHOUT"});
  if (!with) return "WITHOUT";
  const std::string_view wrapper =
      with == "WITH" ? tokens.accept_any({"CONDITIONAL", "UNCONDITIONAL"}).value_or("UNCONDITIONAL") : *with;
  tokens.accept("ARRAY");
  tokens.expect("WRAPPER");
  return wrapper;
}

Arguments parse_json_query(Tokens& tokens) {
  Arguments arguments = parse_json_and_path(tokens);
  arguments.push_back(accept_returning(tokens));
  arguments.push_back(keyword(tokens, accept_wrapper(tokens)));
  const auto [on_empty, on_error] =
      accept_behaviours(tokens, {"NULL", "ERROR", "EMPTY ARRAY", "EMPTY OBJECT"});
  arguments.insert(arguments.end(), {on_empty.action, on_error.action});
  return arguments;
}

void parse_element(Tokens& tokens, Arguments& arguments) { arguments.push_back(parse_expression(tokens)); }

void parse_member(Tokens& tokens, Arguments& arguments) {
  const bool names_a_column = tokens.at_any({"VALUE", ":", ",", "."}, 1);
  if (!names_a_column) tokens.accept("KEY");
  parse_element(tokens, arguments);
  tokens.expect_any({"VALUE", ":", ","});
  parse_element(tokens, arguments);
}

Arguments parse_constructor(Tokens& tokens, void (*parse_item)(Tokens&, Arguments&),
                            std::string_view on_null) {
  Arguments arguments;
  if (!tokens.at_any({")", "NULL ON", "ABSENT ON"})) {
    parse_item(tokens, arguments);
    while (tokens.accept(",")) parse_item(tokens, arguments);
  }
  const auto stated = tokens.accept_any({"NULL", "ABSENT"});
  if (stated) tokens.expect("ON NULL");
  arguments.insert(arguments.begin(), keyword(tokens, stated.value_or(on_null)));
  return arguments;
}

}  // namespace

bool accept_json_arguments(Tokens& tokens, syntax::Call& call) {
  if (call.name == "JSON_EXISTS") {
    call.arguments = parse_exists(tokens);
  } else if (call.name == "JSON_VALUE") {
    call.arguments = parse_value(tokens);
  } else if (call.name == "JSON_QUERY") {
    call.arguments = parse_json_query(tokens);
  } else if (call.name == "JSON_OBJECT" || call.name == "JSON_OBJECTAGG") {
    call.arguments = parse_constructor(tokens, parse_member, "NULL");
  } else if (call.name == "JSON_ARRAY" || call.name == "JSON_ARRAYAGG") {
    call.arguments = parse_constructor(tokens, parse_element, "ABSENT");
  }
  return !call.arguments.empty();
}

}  // namespace weir::parser
