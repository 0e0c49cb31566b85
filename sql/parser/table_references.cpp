#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using syntax::Join;
using syntax::TableFunction;
using syntax::TableReference;
using syntax::TableReferencePtr;

TableReferencePtr share(TableReference table) {
  return std::make_shared<const TableReference>(std::move(table));
}

ExpressionPtr accept_as_of(Tokens& tokens) {
  if (!tokens.accept("FOR")) return nullptr;
  tokens.expect("SYSTEM_TIME AS OF");
  return parse_arithmetic(tokens);
}

syntax::NamedTable parse_named_table(Tokens& tokens) {
  if (!at_name(tokens) && !tokens.at("ORDER")) throw tokens.expected("a table");
  return {parse_name(tokens), accept_hints(tokens), accept_as_of(tokens)};
}

/// Bare keys end where the next argument starts, so only names are taken, and never DESCRIPTOR.
std::vector<ExpressionPtr> accept_argument_partition(Tokens& tokens) {
  if (!tokens.accept("PARTITION BY")) return {};
  if (tokens.at("(")) return parse_enclosed_list(tokens, parse_expression);
  std::vector<ExpressionPtr> keys{parse_operand(tokens)};
  while (tokens.at(",") && at_name(tokens, 1) && tokens.at(",", 2)) {
    tokens.next();
    keys.push_back(parse_operand(tokens));
  }
  return keys;
}

syntax::TableArgument parse_table_argument(Tokens& tokens) {
  const Span start = tokens.here();
  TableReference table;
  tokens.accept("TABLE");
  if (at_enclosed_query(tokens)) {
    table.node = syntax::DerivedTable{parse_enclosed_query(tokens)};
  } else {
    const bool enclosed = tokens.accept("(");
    table.node = parse_named_table(tokens);
    if (enclosed) tokens.expect(")");
  }
  table.span = tokens.since(start);
  return {share(std::move(table)), accept_argument_partition(tokens)};
}

TableFunction::Argument parse_function_argument(Tokens& tokens) {
  TableFunction::Argument argument{accept_argument_name(tokens)};
  const Span start = tokens.here();
  if (tokens.at("TABLE") || at_enclosed_query(tokens)) {
    argument.value = parse_table_argument(tokens);
  } else if (tokens.at("DESCRIPTOR (")) {
    tokens.next();
    argument.value = syntax::Descriptor{parse_identifiers(tokens)};
  } else {
    argument.value = parse_expression(tokens);
  }
  argument.span = tokens.since(start);
  return argument;
}

TableFunction parse_table_function(Tokens& tokens, bool lateral) {
  const syntax::Name name = parse_name(tokens);
  TableFunction function{.name = {ascii::upper(name.to_string()), name.span()}, .lateral = lateral};
  if (!tokens.accept("( )")) function.arguments = parse_enclosed_list(tokens, parse_function_argument);
  return function;
}

TableReference parse_unaliased(Tokens& tokens) {
  const bool lateral = tokens.accept("LATERAL");
  if (at_enclosed_query(tokens)) {
    return {syntax::DerivedTable{parse_enclosed_query(tokens), lateral, accept_as_of(tokens)}};
  }
  if (tokens.at("UNNEST (")) {
    tokens.next();
    return {syntax::Unnest{parse_enclosed_list(tokens, parse_expression), tokens.accept("WITH ORDINALITY")}};
  }
  if (const auto opening = tokens.accept_any({"(", "TABLE ("})) {
    TableReference table =
        opening == "(" ? *parse_from(tokens) : TableReference{parse_table_function(tokens, lateral)};
    tokens.expect(")");
    return table;
  }
  if (at_name(tokens) && tokens.at("(", 1)) return {parse_table_function(tokens, lateral)};
  return {parse_named_table(tokens)};
}

void accept_aliases(Tokens& tokens, TableReference& table) {
  if (tokens.at_any({"TABLESAMPLE", "PIVOT (", "UNPIVOT ("}))
    throw unsupported(tokens.peek().text, tokens.here());
  std::optional<syntax::Identifier> alias = accept_alias(tokens);
  if (!alias) return;
  table.alias = std::move(alias);
  if (tokens.at("(")) table.column_aliases = parse_identifiers(tokens);
}

TableReferencePtr parse_table(Tokens& tokens) {
  const Span start = tokens.here();
  TableReference table = parse_unaliased(tokens);
  table.span = tokens.since(start);
  accept_aliases(tokens, table);
  if (tokens.accept("MATCH_RECOGNIZE")) {
    table = {.node = parse_match_recognize(tokens, share(std::move(table))), .span = tokens.since(start)};
    accept_aliases(tokens, table);
  }
  return share(std::move(table));
}

void parse_join_condition(Tokens& tokens, Join& join) {
  if (tokens.expect_any({"ON", "USING"}) == "ON") {
    join.condition = parse_expression(tokens);
  } else {
    join.using_columns = parse_identifiers(tokens);
  }
}

std::optional<Join> accept_join(Tokens& tokens, const TableReferencePtr& left) {
  using Kind = Join::Kind;
  const Span start = tokens.here();
  Join join{.left = left};
  const auto unconditional = tokens.choose<Kind>({{",", Kind::inner},
                                                  {"CROSS JOIN", Kind::inner},
                                                  {"CROSS APPLY", Kind::inner},
                                                  {"OUTER APPLY", Kind::left}});
  if (unconditional) {
    join.kind = *unconditional;
  } else {
    join.natural = tokens.accept("NATURAL");
    const auto kind = tokens.choose<Kind>(
        {{"INNER", Kind::inner}, {"LEFT", Kind::left}, {"RIGHT", Kind::right}, {"FULL", Kind::full}});
    join.kind = kind.value_or(Kind::inner);
    if (join.kind != Kind::inner) tokens.accept("OUTER");
    if (kind || join.natural) {
      tokens.expect("JOIN");
    } else if (!tokens.accept("JOIN")) {
      return std::nullopt;
    }
  }
  join.operator_span = tokens.since(start);
  join.right = parse_table(tokens);
  if (!unconditional && !join.natural) parse_join_condition(tokens, join);
  return join;
}

}  // namespace

TableReferencePtr parse_from(Tokens& tokens) {
  Tokens::Nesting nesting{tokens};
  const Span start = tokens.here();
  TableReferencePtr table = parse_table(tokens);
  while (std::optional<Join> join = accept_join(tokens, table)) {
    nesting.sink();
    table = share({.node = std::move(*join), .span = tokens.since(start)});
  }
  return table;
}

}  // namespace weir::parser
