#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::ObjectKind;
using syntax::Show;
using syntax::StatementSet;

syntax::PartitionValue parse_partition_value(Tokens& tokens) {
  syntax::PartitionValue partition{parse_identifier(tokens)};
  if (!tokens.accept("=")) return partition;
  partition.value = accept_literal(tokens);
  if (!partition.value) throw tokens.expected("a literal");
  return partition;
}

bool at_insert(Tokens& tokens) { return tokens.at_any({"INSERT", "UPSERT"}); }

syntax::Insert parse_insert(Tokens& tokens) {
  const Span start = tokens.here();
  syntax::Insert insert;
  if (!tokens.accept("UPSERT")) tokens.expect("INSERT");
  insert.overwrite = tokens.expect_any({"INTO", "OVERWRITE"}) == "OVERWRITE";
  insert.table = parse_name(tokens);
  insert.hints = accept_hints(tokens);
  if (tokens.accept("PARTITION")) insert.partition = parse_enclosed_list(tokens, parse_partition_value);
  if (tokens.at("(") && !at_enclosed_query(tokens)) insert.columns = parse_identifiers(tokens);
  insert.query = parse_query(tokens);
  insert.span = tokens.since(start);
  return insert;
}

/// INSERT, or either spelling of a statement set.
std::optional<StatementSet> accept_inserts(Tokens& tokens) {
  if (at_insert(tokens)) return StatementSet{{parse_insert(tokens)}};
  if (tokens.accept("BEGIN")) {
    tokens.expect("STATEMENT SET ;");
  } else if (tokens.accept("STATEMENT")) {
    tokens.expect("SET BEGIN");
  } else {
    return std::nullopt;
  }
  StatementSet set;
  while (!tokens.accept("END")) {
    if (!at_insert(tokens)) throw tokens.expected("INSERT or END");
    set.inserts.push_back(parse_insert(tokens));
    tokens.expect(";");
  }
  return set;
}

syntax::Explain parse_explain(Tokens& tokens) {
  while (tokens.accept_any(
      {"PLAN FOR", "ESTIMATED_COST", "CHANGELOG_MODE", "JSON_EXECUTION_PLAN", "PLAN_ADVICE"})) {
    tokens.accept(",");
  }
  const bool analyzes = tokens.accept("ANALYZE");
  tokens.accept("EXECUTE");
  if (auto inserts = accept_inserts(tokens)) return {std::move(*inserts), analyzes};
  const Span start = tokens.here();
  const std::optional<StatementNode> ddl = accept_ddl(tokens);
  if (!ddl) return {parse_query(tokens), analyzes};
  if (analyzes) throw input_error("only a query or an INSERT can be analyzed").at(start);
  const auto* table = std::get_if<syntax::CreateTable>(&*ddl);
  if (table == nullptr || !table->query) throw input_error("only queries can be explained").at(start);
  return {*table};
}

/// Before Flink 1.14 keys and values had no quotes, and the SQL client still takes them so.
syntax::Set parse_set(Tokens& tokens) {
  if (tokens.at_statement_end()) return {};
  const syntax::Identifier key =
      tokens.at(Token::Kind::text) ? parse_option_key(tokens) : tokens.take_raw("=;\n");
  tokens.expect("=");
  const syntax::Identifier value =
      tokens.at(Token::Kind::text) ? parse_option_key(tokens) : tokens.take_raw(";\n");
  return {syntax::Option{key.text, value.text, key.span, value.span}};
}

syntax::Reset parse_reset(Tokens& tokens) {
  if (tokens.at_statement_end()) return {};
  return {tokens.at(Token::Kind::text) ? parse_option_key(tokens) : tokens.take_raw(";\n")};
}

std::optional<Show::Filter> accept_show_filter(Tokens& tokens) {
  const bool negated = tokens.accept("NOT");
  if (!negated && !tokens.at_any({"LIKE", "ILIKE"})) return std::nullopt;
  const bool ignore_case = tokens.expect_any({"LIKE", "ILIKE"}) == "ILIKE";
  return Show::Filter{parse_text(tokens), negated, ignore_case};
}

StatementNode parse_show(Tokens& tokens) {
  using Subject = Show::Subject;
  if (tokens.accept("JOBS")) return syntax::ShowJobs{};
  if (tokens.accept("CREATE TABLE")) return syntax::ShowCreate{ObjectKind::table, parse_name(tokens)};
  if (tokens.accept("CREATE VIEW")) return syntax::ShowCreate{ObjectKind::view, parse_name(tokens)};
  const auto subject = tokens.choose<Subject>({{"CATALOGS", Subject::catalogs},
                                               {"CURRENT CATALOG", Subject::current_catalog},
                                               {"DATABASES", Subject::databases},
                                               {"CURRENT DATABASE", Subject::current_database},
                                               {"TABLES", Subject::tables},
                                               {"VIEWS", Subject::views},
                                               {"COLUMNS", Subject::columns},
                                               {"FUNCTIONS", Subject::functions},
                                               {"USER FUNCTIONS", Subject::user_functions},
                                               {"MODULES", Subject::modules},
                                               {"FULL MODULES", Subject::full_modules},
                                               {"JARS", Subject::jars}});
  if (!subject)
    throw tokens.expected("TABLES, VIEWS, COLUMNS, DATABASES, CATALOGS, FUNCTIONS, JOBS or CREATE");
  Show show{*subject};
  if (tokens.accept_any({"FROM", "IN"})) show.container = parse_name(tokens);
  if (subject == Subject::columns && !show.container) throw tokens.expected("FROM and a table");
  show.filter = accept_show_filter(tokens);
  return show;
}

syntax::StopJob parse_stop_job(Tokens& tokens) {
  return {parse_text(tokens), tokens.accept("WITH SAVEPOINT"), tokens.accept("WITH DRAIN")};
}

void refuse_unsupported_statements(Tokens& tokens) {
  const Span start = tokens.here();
  const auto statement = tokens.accept_any(
      {"LOAD MODULE", "UNLOAD MODULE", "USE MODULES", "SHOW MODELS", "SHOW PROCEDURES", "SHOW PARTITIONS",
       "SHOW MATERIALIZED TABLES", "SHOW CREATE CATALOG", "SHOW CREATE MODEL",
       "SHOW CREATE MATERIALIZED TABLE", "UPDATE", "DELETE", "MERGE", "TRUNCATE TABLE", "ANALYZE TABLE",
       "CALL", "COMPILE PLAN", "COMPILE AND EXECUTE PLAN", "EXECUTE PLAN"});
  if (statement) throw unsupported(*statement, tokens.since(start));
}

syntax::Describe parse_describe(Tokens& tokens) {
  if (tokens.at_any({"CATALOG", "DATABASE", "FUNCTION", "JOB", "MODEL"}) && !tokens.at_any({";", "."}, 1) &&
      !tokens.at(Token::Kind::end, 1)) {
    throw unsupported("DESCRIBE " + tokens.peek().text, tokens.here());
  }
  tokens.accept("EXTENDED");
  return {parse_name(tokens)};
}

StatementNode parse_node(Tokens& tokens) {
  refuse_unsupported_statements(tokens);
  const bool executes = tokens.accept("EXECUTE");
  if (at_query(tokens)) return parse_query(tokens);
  if (auto inserts = accept_inserts(tokens)) return std::move(*inserts);
  if (executes) throw tokens.expected("INSERT or STATEMENT SET");
  if (auto ddl = accept_ddl(tokens)) return std::move(*ddl);
  if (tokens.accept("SET")) return parse_set(tokens);
  if (tokens.accept("RESET")) return parse_reset(tokens);
  if (tokens.accept("USE CATALOG")) return syntax::Use{ObjectKind::catalog, parse_name(tokens)};
  if (tokens.accept("USE")) return syntax::Use{ObjectKind::database, parse_name(tokens)};
  if (tokens.accept("SHOW")) return parse_show(tokens);
  if (tokens.accept_any({"DESCRIBE", "DESC"})) return parse_describe(tokens);
  if (tokens.accept("EXPLAIN")) return parse_explain(tokens);
  if (tokens.accept("STOP JOB")) return parse_stop_job(tokens);
  if (tokens.accept("ADD JAR")) return syntax::ChangeJars{.path = parse_text(tokens)};
  if (tokens.accept("REMOVE JAR")) return syntax::ChangeJars{.adds = false, .path = parse_text(tokens)};
  if (tokens.accept_any({"EXIT", "QUIT"})) return syntax::Exit{};
  tokens.could_be({"SELECT", "INSERT", "WITH", "VALUES"});
  throw tokens.expected("a statement");
}

}  // namespace

syntax::Statement parse_statement(Tokens& tokens) {
  const Span start = tokens.here();
  syntax::Statement statement{parse_node(tokens), tokens.since(start)};
  if (tokens.at_statement_end()) return statement;
  const bool another_starts = tokens.at_any({"SELECT", "INSERT", "CREATE", "DROP", "ALTER", "SET"});
  throw tokens.expected("the end of the statement").hint(another_starts ? "is a ';' missing before it?" : "");
}

}  // namespace weir::parser
