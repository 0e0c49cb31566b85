#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sql/parser/syntax/statement.hpp"
#include "sql/parser/tokens.hpp"

/// The rules that the parser's files share. A `parse_x` takes an x or throws. An `accept_x` takes an x if one
/// starts here, and otherwise takes nothing and returns null or nothing.
namespace weir::parser {

/// `item, item, ...`
template <class Rule>
auto parse_list(Tokens& tokens, Rule parse_item) {
  std::vector<std::invoke_result_t<Rule, Tokens&>> items;
  items.push_back(parse_item(tokens));
  while (tokens.accept(",")) items.push_back(parse_item(tokens));
  return items;
}

/// `(item, item, ...)`
template <class Rule>
auto parse_enclosed_list(Tokens& tokens, Rule parse_item) {
  tokens.expect("(");
  auto items = parse_list(tokens, parse_item);
  tokens.expect_any({",", ")"});
  return items;
}

/// Refuses, by name, what Flink's grammar has and weir lacks.
Error unsupported(std::string_view feature, Span span);

// names.cpp

/// Whether a name starts here, where a keyword could too.
bool at_name(Tokens& tokens, size_t ahead = 0);
/// Any word will do, for places where only a name can stand.
syntax::Identifier parse_identifier(Tokens& tokens);
std::vector<syntax::Identifier> parse_identifiers(Tokens& tokens);
syntax::Name parse_name(Tokens& tokens);
/// `[AS] name`
std::optional<syntax::Identifier> accept_alias(Tokens& tokens);

// literals.cpp, intervals.cpp

syntax::ExpressionPtr accept_literal(Tokens& tokens);
syntax::ExpressionPtr accept_interval(Tokens& tokens);
/// The unit of `(to - from) DAY TO SECOND`, after the expression in parentheses.
syntax::ExpressionPtr accept_interval_between(Tokens& tokens, const syntax::Expression& enclosed);
syntax::ExpressionPtr make_text(std::string text, Span span);
syntax::ExpressionPtr make_null(Span span);
std::string parse_text(Tokens& tokens);
/// A whole number from `least` to `most`.
int64_t parse_count(Tokens& tokens, std::string_view what, int64_t least, int64_t most);
/// In the singular.
std::string parse_time_unit(Tokens& tokens);

// types.cpp

Type parse_type(Tokens& tokens);

// expressions.cpp, operands.cpp

syntax::ExpressionPtr parse_expression(Tokens& tokens);
/// An expression without comparisons or logic at its top.
syntax::ExpressionPtr parse_arithmetic(Tokens& tokens);
/// An expression without operators at its top.
syntax::ExpressionPtr parse_operand(Tokens& tokens);
syntax::ExpressionPtr make_expression(decltype(syntax::Expression::node) node, Span span);
syntax::ExpressionPtr make_call(std::string_view name, std::vector<syntax::ExpressionPtr> arguments,
                                Span span);

// calls.cpp, special_forms.cpp, json_forms.cpp

/// What follows the name of a function.
syntax::ExpressionPtr parse_call(Tokens& tokens, const syntax::Name& name);
/// These take the arguments of `call`, if it is a function with a syntax of its own.
bool accept_special_arguments(Tokens& tokens, syntax::Call& call);
bool accept_json_arguments(Tokens& tokens, syntax::Call& call);
/// `name =>`
std::optional<syntax::Identifier> accept_argument_name(Tokens& tokens);
syntax::Window parse_window(Tokens& tokens);
std::vector<syntax::ExpressionPtr> accept_partition_by(Tokens& tokens);
std::vector<syntax::SortKey> accept_order_by(Tokens& tokens);

// queries.cpp, table_references.cpp, match_recognize.cpp

bool at_query(Tokens& tokens);
/// Whether the parenthesis here encloses a query and nothing else.
bool at_enclosed_query(Tokens& tokens);
syntax::QueryPtr parse_query(Tokens& tokens);
syntax::QueryPtr parse_enclosed_query(Tokens& tokens);
syntax::TableReferencePtr parse_from(Tokens& tokens);
/// What follows the keyword.
syntax::MatchRecognize parse_match_recognize(Tokens& tokens, syntax::TableReferencePtr input);

// options.cpp

syntax::Option parse_option(Tokens& tokens);
/// `('key' = 'value', ...)`
std::vector<syntax::Option> parse_options(Tokens& tokens);
syntax::Identifier parse_option_key(Tokens& tokens);
std::vector<syntax::Hint> accept_hints(Tokens& tokens);

// table_definitions.cpp, function_definitions.cpp, ddl.cpp, statements.cpp

using StatementNode = decltype(syntax::Statement::node);

std::optional<std::string> accept_comment(Tokens& tokens);
/// What follows the table's name in CREATE TABLE and in ALTER TABLE.
void parse_table_body(Tokens& tokens, syntax::CreateTable& table);
syntax::alter::TableChange parse_table_change(Tokens& tokens);
std::optional<syntax::FunctionDefinition> accept_function_definition(Tokens& tokens);
/// CREATE, REPLACE, DROP or ALTER.
std::optional<StatementNode> accept_ddl(Tokens& tokens);
/// Up to its semicolon.
syntax::Statement parse_statement(Tokens& tokens);

}  // namespace weir::parser
