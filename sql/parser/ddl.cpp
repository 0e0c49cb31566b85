#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::IfExists;
using syntax::ObjectKind;

ObjectKind parse_object_kind(Tokens& tokens, const std::string& verb, const Span& start) {
  const auto kind = tokens.choose<ObjectKind>({{"TABLE", ObjectKind::table},
                                               {"VIEW", ObjectKind::view},
                                               {"DATABASE", ObjectKind::database},
                                               {"CATALOG", ObjectKind::catalog}});
  if (kind) return *kind;
  if (const auto other = tokens.accept_any({"MODEL", "MATERIALIZED TABLE"})) {
    throw unsupported(fmt::format("{} {}", verb, *other), tokens.since(start));
  }
  throw tokens.expected("TABLE, VIEW, DATABASE or FUNCTION");
}

void refuse_temporary(bool temporary, const Span& span) {
  if (temporary) throw input_error("only tables, views and functions can be TEMPORARY").at(span);
}

syntax::CreateView parse_view_body(Tokens& tokens, syntax::CreateView view) {
  if (tokens.at("(")) view.columns = parse_identifiers(tokens);
  view.comment = accept_comment(tokens);
  tokens.expect("AS");
  view.query = parse_query(tokens);
  return view;
}

/// What follows CREATE, or the REPLACE of REPLACE TABLE.
StatementNode parse_create(Tokens& tokens, const Span& start, bool must_exist) {
  IfExists if_exists = must_exist || tokens.accept("OR REPLACE") ? IfExists::replace : IfExists::fail;
  const bool temporary = tokens.accept("TEMPORARY");
  const ObjectKind kind = parse_object_kind(tokens, "CREATE", start);
  if (if_exists == IfExists::fail && tokens.accept("IF NOT EXISTS")) if_exists = IfExists::keep;
  const syntax::Name name = parse_name(tokens);

  if (kind == ObjectKind::view) return parse_view_body(tokens, {name, temporary, if_exists});
  if (kind == ObjectKind::table) {
    syntax::CreateTable table{name, temporary, if_exists, must_exist};
    parse_table_body(tokens, table);
    if (if_exists == IfExists::replace && !table.query) throw tokens.expected("AS and a query");
    return table;
  }
  refuse_temporary(temporary, tokens.since(start));
  if (if_exists == IfExists::replace) throw input_error("only tables and views can be replaced").at(start);
  syntax::CreateContainer container{kind, name, if_exists, accept_comment(tokens)};
  if (tokens.accept("WITH")) container.options = parse_options(tokens);
  return container;
}

syntax::Drop parse_drop(Tokens& tokens, const Span& start) {
  syntax::Drop drop;
  drop.temporary = tokens.accept("TEMPORARY");
  drop.kind = parse_object_kind(tokens, "DROP", start);
  drop.if_exists = tokens.accept("IF EXISTS");
  drop.name = parse_name(tokens);
  if (drop.kind == ObjectKind::database || drop.kind == ObjectKind::catalog) {
    refuse_temporary(drop.temporary, tokens.since(start));
    drop.cascade = tokens.accept_any({"CASCADE", "RESTRICT"}) == "CASCADE";
  }
  return drop;
}

StatementNode parse_alter(Tokens& tokens, const Span& start) {
  const ObjectKind kind = parse_object_kind(tokens, "ALTER", start);
  if (kind == ObjectKind::catalog) throw unsupported("ALTER CATALOG", tokens.since(start));
  const bool if_exists = kind == ObjectKind::table && tokens.accept("IF EXISTS");
  const syntax::Name name = parse_name(tokens);
  if (kind == ObjectKind::database) {
    tokens.expect("SET");
    return syntax::AlterDatabase{name, parse_options(tokens)};
  }
  if (tokens.accept("RENAME TO")) return syntax::Rename{kind, name, parse_name(tokens), if_exists};
  if (kind == ObjectKind::table) return syntax::AlterTable{name, if_exists, parse_table_change(tokens)};
  tokens.expect_any({"RENAME TO", "AS"});
  return syntax::AlterView{name, parse_query(tokens)};
}

}  // namespace

std::optional<StatementNode> accept_ddl(Tokens& tokens) {
  const Span start = tokens.here();
  if (auto function = accept_function_definition(tokens)) return std::move(*function);
  if (tokens.accept("CREATE")) return parse_create(tokens, start, false);
  if (tokens.at("REPLACE TABLE") && tokens.accept("REPLACE")) return parse_create(tokens, start, true);
  if (tokens.accept("DROP")) return parse_drop(tokens, start);
  if (tokens.accept("ALTER")) return parse_alter(tokens, start);
  return std::nullopt;
}

}  // namespace weir::parser
