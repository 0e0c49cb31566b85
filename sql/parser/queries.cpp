#include <limits>

#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ExpressionPtr;
using syntax::Query;
using syntax::QueryPtr;
using syntax::SetOperation;

QueryPtr share(Query query) { return std::make_shared<const Query>(std::move(query)); }

bool at_query_keyword(Tokens& tokens, size_t ahead) {
  return tokens.at_any({"SELECT", "WITH", "VALUES"}, ahead) ||
         (tokens.at("TABLE", ahead) && !tokens.at("(", ahead + 1));
}

syntax::SelectItem parse_select_item(Tokens& tokens) {
  const Span start = tokens.here();
  if (tokens.accept("*")) return {make_expression(syntax::Star{}, start)};
  ExpressionPtr value = parse_expression(tokens);
  if (value->as<syntax::Star>() != nullptr) return {std::move(value)};
  return {std::move(value), accept_alias(tokens)};
}

ExpressionPtr parse_grouping(Tokens& tokens) {
  const Tokens::Nesting nesting{tokens};
  const Span start = tokens.here();
  if (tokens.accept("( )")) return make_call("ROW", {}, tokens.since(start));
  if (!tokens.accept("GROUPING SETS")) return parse_expression(tokens);
  std::vector<ExpressionPtr> sets = parse_enclosed_list(tokens, parse_grouping);
  return make_call("GROUPING SETS", std::move(sets), tokens.since(start));
}

syntax::NamedWindow parse_named_window(Tokens& tokens) {
  syntax::Identifier name = parse_identifier(tokens);
  tokens.expect("AS");
  return {std::move(name), parse_window(tokens)};
}

/// What follows the keyword.
syntax::Select parse_select(Tokens& tokens) {
  syntax::Select select;
  select.hints = accept_hints(tokens);
  select.distinct = tokens.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
  select.items = parse_list(tokens, parse_select_item);
  if (tokens.accept("FROM")) select.from = parse_from(tokens);
  if (tokens.accept("WHERE")) select.where = parse_expression(tokens);
  if (tokens.accept("GROUP")) {
    tokens.expect("BY");
    select.distinct_groupings = tokens.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
    select.group_by = parse_list(tokens, parse_grouping);
  }
  if (tokens.accept("HAVING")) select.having = parse_expression(tokens);
  if (tokens.accept("WINDOW")) select.windows = parse_list(tokens, parse_named_window);
  if (tokens.accept("QUALIFY")) select.qualify = parse_expression(tokens);
  return select;
}

syntax::Values::Row parse_values_row(Tokens& tokens) {
  const Span start = tokens.here();
  // As in Flink, `((1, 2))` is one column, but `(ROW(1, 2))` is two.
  if (tokens.at("( (")) return {parse_enclosed_list(tokens, parse_expression), tokens.since(start)};
  const ExpressionPtr row = parse_expression(tokens);
  const auto* call = row->as<syntax::Call>();
  return {call != nullptr && call->name == "ROW" ? call->arguments : std::vector{row}, row->span};
}

syntax::Select select_all(const syntax::Name& table) {
  syntax::Select select;
  select.items.push_back({make_expression(syntax::Star{}, table.span())});
  select.from = std::make_shared<const syntax::TableReference>(
      syntax::TableReference{.node = syntax::NamedTable{table}, .span = table.span()});
  return select;
}

Query parse_leaf(Tokens& tokens) {
  if (tokens.at("(")) return *parse_enclosed_query(tokens);
  const Span start = tokens.here();
  const std::string_view keyword = tokens.expect_any({"SELECT", "VALUES", "TABLE"});
  Query query;
  if (keyword == "SELECT") {
    query.body = parse_select(tokens);
  } else if (keyword == "VALUES") {
    query.body = syntax::Values{parse_list(tokens, parse_values_row)};
  } else {
    query.body = select_all(parse_name(tokens));
  }
  query.span = tokens.since(start);
  return query;
}

/// Operands joined by operators of one precedence. A run of the same operator is one node.
Query parse_set_operations(Tokens& tokens, Query (*parse_input)(Tokens&),
                           std::initializer_list<std::pair<std::string_view, SetOperation::Kind>> operators) {
  Tokens::Nesting nesting{tokens};
  const Span start = tokens.here();
  Query query = parse_input(tokens);
  SetOperation* chain = nullptr;
  while (true) {
    const Span operator_span = tokens.here();
    const auto kind = tokens.choose(operators);
    if (!kind) return query;
    const bool all = tokens.accept_any({"ALL", "DISTINCT"}) == "ALL";
    if (chain == nullptr || chain->kind != *kind || chain->all != all) {
      nesting.sink();
      query = Query{.body = SetOperation{*kind, all, {share(std::move(query))}, operator_span}};
      chain = &std::get<SetOperation>(query.body);
    }
    chain->inputs.push_back(share(parse_input(tokens)));
    query.span = tokens.since(start);
  }
}

Query parse_intersections(Tokens& tokens) {
  return parse_set_operations(tokens, parse_leaf, {{"INTERSECT", SetOperation::Kind::intersect}});
}

Query parse_unions(Tokens& tokens) {
  using Kind = SetOperation::Kind;
  return parse_set_operations(tokens, parse_intersections,
                              {{"UNION", Kind::unite}, {"EXCEPT", Kind::except}, {"MINUS", Kind::except}});
}

int64_t parse_row_count(Tokens& tokens) {
  return parse_count(tokens, "a number of rows", 0, std::numeric_limits<int64_t>::max());
}

void accept_limits(Tokens& tokens, Query& query) {
  const auto accept_limit = [&] {
    if (tokens.accept("LIMIT") && !tokens.accept("ALL")) query.limit = parse_row_count(tokens);
  };
  accept_limit();
  if (tokens.accept("OFFSET")) {
    query.offset = parse_row_count(tokens);
    tokens.accept_any({"ROWS", "ROW"});
    if (!query.limit) accept_limit();
  }
  if (!query.limit && tokens.accept("FETCH")) {
    tokens.expect_any({"FIRST", "NEXT"});
    query.limit = tokens.at_any({"ROWS", "ROW"}) ? 1 : parse_row_count(tokens);
    tokens.expect_any({"ROWS", "ROW"});
    tokens.expect("ONLY");
  }
}

syntax::CommonTable parse_common_table(Tokens& tokens) {
  if (tokens.at("RECURSIVE") && !tokens.at_any({"AS", "("}, 1))
    throw unsupported("WITH RECURSIVE", tokens.here());
  syntax::CommonTable table{parse_identifier(tokens)};
  if (tokens.at("(")) table.columns = parse_identifiers(tokens);
  tokens.expect("AS");
  table.query = parse_enclosed_query(tokens);
  return table;
}

bool orders_or_limits(const Query& query) { return !query.order_by.empty() || query.limit || query.offset; }

}  // namespace

bool at_query(Tokens& tokens) { return at_query_keyword(tokens, 0) || tokens.at("("); }

bool at_enclosed_query(Tokens& tokens) {
  size_t ahead = 0;
  while (ahead <= Tokens::max_nesting && tokens.at("(", ahead)) ++ahead;
  if (ahead == 0 || !at_query_keyword(tokens, ahead)) return false;
  // In `((SELECT ...) + 1)` and `((SELECT ...) UNION ...)`, only what follows an inner parenthesis tells.
  size_t leading = ahead;
  for (size_t open = leading; leading > 1 && !tokens.at(Token::Kind::end, ahead) && !tokens.at(";", ahead);
       ++ahead) {
    if (tokens.at("(", ahead)) ++open;
    if (!tokens.at(")", ahead) || --open >= leading) continue;
    leading = open;
    if (!tokens.at_any({")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT", "OFFSET", "FETCH"},
                       ahead + 1)) {
      return false;
    }
  }
  return true;
}

QueryPtr parse_query(Tokens& tokens) {
  const Span start = tokens.here();
  Query query;
  if (tokens.accept("WITH")) {
    const Tokens::Nesting nesting{tokens};
    query.with = parse_list(tokens, parse_common_table);
  }
  Query inner = parse_unions(tokens);
  query.order_by = accept_order_by(tokens);
  accept_limits(tokens, query);
  if (query.with.empty() && !orders_or_limits(query)) return share(std::move(inner));
  if (!orders_or_limits(query)) {
    // WITH does not make a subquery of what follows it, which would lose its order.
    inner.with.insert(inner.with.begin(), query.with.begin(), query.with.end());
    query = std::move(inner);
  } else if (!inner.with.empty() || orders_or_limits(inner)) {
    query.body = share(std::move(inner));
  } else {
    query.body = std::move(inner.body);
  }
  query.span = tokens.since(start);
  return share(std::move(query));
}

QueryPtr parse_enclosed_query(Tokens& tokens) {
  tokens.expect("(");
  QueryPtr query = parse_query(tokens);
  tokens.expect(")");
  return query;
}

}  // namespace weir::parser
