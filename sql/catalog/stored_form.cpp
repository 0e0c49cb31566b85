#include "sql/catalog/stored_form.hpp"

#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/hex.hpp"
#include "core/sql_text.hpp"
#include "core/utf8.hpp"
#include "core/wording.hpp"
#include "sql/catalog/sql_of.hpp"
#include "sql/catalog/tables.hpp"
#include "sql/parser/parser.hpp"

namespace weir::catalog {
namespace {

using parser::Lexer;
using parser::Token;

/// Starts the comment that pins the columns of a view, which must not follow its tables as `*` would.
constexpr std::string_view pinned_columns_mark = "-- The columns that the query gave:";

/// A leading `_` would hide the file.
bool is_safe(const utf8::Character& character, bool is_first) {
  const char c = character.bytes.front();
  if (character.bytes.size() > 1) return character.code_point > U'\u00A0';
  return ascii::is_letter(c) || ascii::is_digit(c) || ((c == '_' || c == '-') && !is_first);
}

/// Distinct for distinct names, and short enough for any file system.
std::string file_name(const std::string_view name) {
  constexpr size_t longest = 180;
  std::string encoded;
  for (std::string_view rest = name; !rest.empty();) {
    if (encoded.size() >= longest) return fmt::format("{}~{:016x}", encoded, hash_bytes(name));
    const utf8::Character next = utf8::first_character(rest);
    if (is_safe(next, encoded.empty())) {
      encoded += next.bytes;
    } else {
      for (const char byte : next.bytes) encoded.append("%").append(hex::upper(byte));
    }
    rest.remove_prefix(next.bytes.size());
  }
  return encoded;
}

std::string stem_of(const Path& path) { return database_folder(path.database) + "/" + file_name(path.name); }

/// Whether some columns of the query may come from a `*` or from `TABLE name`.
bool takes_all_columns(const syntax::Query& query) {
  Lexer lexer{query.span.text()};
  Token previous;
  for (Token token = lexer.next(); token.kind != Token::Kind::end;
       previous = std::exchange(token, lexer.next())) {
    if (previous.is("*") && (token.is("FROM") || token.is(","))) return true;
    if (previous.is("TABLE") && !token.is("(")) return true;
  }
  return false;
}

std::string pinned_columns_line(const View& view) {
  const std::string names = joined(view.query_columns, ", ", quote_identifier);
  // A line break would end the comment. The columns are then taken by position.
  const bool fits = names.find_first_of("\r\n") == std::string::npos;
  if (names.empty() || !fits || !takes_all_columns(*view.query)) return {};
  return fmt::format("{} {}\n", pinned_columns_mark, names);
}

std::vector<std::string> read_pinned_columns(std::string_view head) {
  const size_t mark = head.find(pinned_columns_mark);
  if (mark == std::string_view::npos) return {};
  Lexer lexer{head.substr(0, head.find_first_of("\r\n", mark)), mark + pinned_columns_mark.size()};
  std::vector<std::string> names;
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next()) {
    if (token.kind == Token::Kind::quoted_name) names.push_back(std::move(token.text));
  }
  return names;
}

std::string statement_of(const StoredCatalog& catalog) {
  return fmt::format("CREATE CATALOG {} WITH ('type' = 'generic_in_memory', 'default-database' = {})\n",
                     quote_identifier(catalog.default_database.catalog),
                     quote_literal(catalog.default_database.name));
}

std::string statement_of(const StoredDatabase& stored) { return exact_sql_of(stored.path, stored.database); }

std::string statement_of(const RelationPtr& relation) {
  const View* view = relation->view();
  if (view == nullptr) return exact_sql_of(*relation);
  const std::string use =
      view->context == relation->path.database ? "" : fmt::format("USE {};\n", sql_of(view->context));
  return use + pinned_columns_line(*view) + exact_sql_of(*relation);
}

std::string statement_of(const Catalog::Function& function) {
  return fmt::format("CREATE FUNCTION {}.{} AS {}\n", sql_of(function.path.database),
                     quote_identifier(function.path.name), quote_literal(function.class_name));
}

bool creates_for_good(const syntax::FunctionDefinition& statement) {
  return statement.verb == syntax::FunctionDefinition::Verb::create &&
         statement.scope == syntax::FunctionDefinition::Scope::permanent;
}

Definition container_of(const syntax::CreateContainer& statement, const DatabasePath& context) {
  if (statement.kind == syntax::ObjectKind::database)
    return StoredDatabase{DatabasePath::of(statement.name, context), {statement.comment, statement.options}};
  return StoredCatalog{{statement.name.last(), default_database_of(statement)}};
}

View view_of(const syntax::CreateView& statement, const Span& span, const DatabasePath& context) {
  require_distinct(statement.columns, "this view's columns");
  View view{.query = statement.query, .context = context, .comment = statement.comment};
  for (const syntax::Identifier& column : statement.columns) view.columns.push_back(column.text);
  if (takes_all_columns(*view.query))
    view.query_columns = read_pinned_columns(std::string_view{span.script->text}.substr(0, span.begin));
  return view;
}

Definition definition_of(const syntax::Statement& statement, const DatabasePath& context) {
  const auto relation = [&](const syntax::Name& name, auto definition) {
    return std::make_shared<const Relation>(Relation{Path::of(name, context), std::move(definition)});
  };
  if (const auto* container = std::get_if<syntax::CreateContainer>(&statement.node))
    return container_of(*container, context);
  if (const auto* view = std::get_if<syntax::CreateView>(&statement.node);
      view != nullptr && !view->temporary)
    return relation(view->name, view_of(*view, statement.span, context));
  if (const auto* function = std::get_if<syntax::FunctionDefinition>(&statement.node);
      function != nullptr && creates_for_good(*function))
    return Catalog::Function{Path::of(function->name, context), function->class_name.text};
  const auto* table = std::get_if<syntax::CreateTable>(&statement.node);
  if (table != nullptr && !table->temporary && !table->like && !table->query)
    return relation(table->name, checked(table->definition));
  throw input_error("expected a CREATE without TEMPORARY, or a table's LIKE or AS").at(statement.span);
}

}  // namespace

std::string database_folder(const DatabasePath& database) {
  return file_name(database.catalog) + "/" + file_name(database.name);
}

std::string file_of(const Definition& definition) {
  if (const auto* catalog = std::get_if<StoredCatalog>(&definition))
    return file_name(catalog->default_database.catalog) + ".sql";
  if (const auto* database = std::get_if<StoredDatabase>(&definition))
    return database_folder(database->path) + ".sql";
  if (const auto* function = std::get_if<Catalog::Function>(&definition))
    return stem_of(function->path) + ".function.sql";
  return stem_of(std::get<RelationPtr>(definition)->path) + ".sql";
}

std::string text_of(const Definition& definition) {
  std::string text = std::visit([](const auto& object) { return statement_of(object); }, definition);
  return text.insert(text.size() - 1, ";");
}

Definition read_definition(const std::shared_ptr<const Script>& file, const DatabasePath& context) {
  parser::Parser parser{file};
  std::optional<syntax::Statement> statement = parser.next();
  DatabasePath current = context;
  const auto* use = statement ? std::get_if<syntax::Use>(&statement->node) : nullptr;
  if (use != nullptr && use->kind == syntax::ObjectKind::database) {
    current = DatabasePath::of(use->name, context);
    statement = parser.next();
  }
  if (!statement) throw input_error("it holds no CREATE statement");
  if (const auto another = parser.next()) throw input_error("it must hold only one CREATE").at(another->span);
  return definition_of(*statement, current);
}

}  // namespace weir::catalog
