#include "sql/parser/parser.hpp"

#include <catch2/catch.hpp>

namespace weir::parser {
namespace {

using Catch::Contains;

Parser parser_of(std::string sql) {
  return Parser{std::make_shared<Script>(Script{"test.sql", std::move(sql)})};
}

syntax::QueryPtr query_of(std::string sql) {
  return std::get<syntax::QueryPtr>(parser_of(std::move(sql)).next()->node);
}

/// Calls as `NAME(arguments)`, and literals without quotes.
std::string shape_of(const syntax::Expression& expression) {
  if (const auto* name = expression.as<syntax::Name>()) return name->to_string();
  if (const auto* literal = expression.as<syntax::Literal>())
    return literal->type.nullable() ? "null" : literal->text;
  if (const auto* cast = expression.as<syntax::Cast>())
    return shape_of(*cast->value) + "::" + cast->type.to_string();
  if (const auto* access = expression.as<syntax::FieldAccess>())
    return shape_of(*access->row) + "." + access->field.text;
  const auto* call = expression.as<syntax::Call>();
  if (call == nullptr) return expression.as<syntax::Star>() != nullptr ? "*" : "subquery";
  std::string arguments;
  for (const auto& argument : call->arguments)
    arguments += (arguments.empty() ? "" : ", ") + shape_of(*argument);
  return call->name + "(" + arguments + ")";
}

std::string shape(const std::string& expression) {
  return shape_of(*std::get<syntax::Select>(query_of("SELECT " + expression)->body).items.at(0).value);
}

/// For each statement, its report or "ok".
std::vector<std::string> outcomes(std::string sql) {
  Parser parser = parser_of(std::move(sql));
  std::vector<std::string> result;
  while (true) {
    try {
      if (!parser.next()) return result;
      result.emplace_back("ok");
    } catch (const Error& error) {
      result.push_back(error.report());
    }
  }
}

std::string outcome(std::string sql) { return outcomes(std::move(sql)).at(0); }

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST_CASE("operators become calls", "[parser]") {
  CHECK(shape("a + b * -c - -1") == "-(+(a, *(b, -(c))), -1)");
  CHECK(shape("a OR b AND NOT c = d OR e") == "OR(a, AND(b, NOT(=(c, d))), e)");
  CHECK(shape("a NOT BETWEEN b + 1 AND c AND d") == "AND(NOT(BETWEEN(a, +(b, 1), c)), d)");
  CHECK(shape("a IS NOT DISTINCT FROM b IS UNKNOWN") == "IS NULL(NOT(IS DISTINCT FROM(a, b)))");
  CHECK(shape("a NOT LIKE 'x' || b ESCAPE '!'") == "NOT(LIKE(a, ||(x, b), !))");
  CHECK(shape("(a, b) OVERLAPS (c, d)") == "OVERLAPS(a, b, c, d)");
  CHECK(shape("a[1].b[c]") == "ITEM(ITEM(a, 1).b, c)");
  CHECK(shape("CASE a WHEN 1, 2 THEN b END") == "CASE(OR(=(a, 1), =(a, 2)), b, null)");
  CHECK(shape("((SELECT 1) + 1)") == "+(subquery, 1)");
  CHECK(shape("a NOT IN ((SELECT 1) UNION (SELECT 2))") == "NOT(subquery)");
  CHECK(shape("a IN ((SELECT 1), 2)") == "IN(a, subquery, 2)");
}

TEST_CASE("keywords among arguments become text", "[parser]") {
  CHECK(shape("ceiling(ts TO hours)") == "CEIL(ts, HOUR)");
  CHECK(shape("FLOOR(ts + INTERVAL '1' SECOND TO DAY)") == "FLOOR(+(ts, 1000), DAY)");
  CHECK(shape("TIMESTAMPDIFF(SQL_TSI_DAY, a, b)") == "TIMESTAMPDIFF(DAY, a, b)");
  CHECK(shape("(a - b) DAY(3) TO SECOND > c") == ">(INTERVAL BETWEEN(DAY, b, a), c)");
  CHECK(shape("TRIM(LEADING FROM s)") == "TRIM(LEADING,  , s)");
  CHECK(shape("POSITION(a IN b FROM 2)") == "POSITION(a, b, 2)");
  CHECK(shape("INTERVAL (n - 1) MINUTE") == "*(-(n, 1), 60000)");
  CHECK(shape("INTERVAL (n + 1) MINUTE") == "*(+(n, 1), 60000)");
  CHECK(shape("JSON_VALUE(j, p RETURNING INT DEFAULT 0 ON ERROR)") ==
        "JSON_VALUE(j, p, null::INT, NULL, null, DEFAULT, 0)");
  CHECK(shape("JSON_QUERY(j, p WITH ARRAY WRAPPER EMPTY OBJECT ON EMPTY)") ==
        "JSON_QUERY(j, p, null::STRING, UNCONDITIONAL, EMPTY OBJECT, NULL)");
  CHECK(shape("JSON_OBJECT(KEY 'a' VALUE 1, key VALUE value ABSENT ON NULL)") ==
        "JSON_OBJECT(ABSENT, a, 1, key, value)");
  CHECK(shape("JSON_ARRAY(NULL NULL ON NULL)") == "JSON_ARRAY(NULL, null)");
}

TEST_CASE("Flink's reserved words serve as names where nothing else could be meant", "[parser]") {
  CHECK(shape("date + time + timestamp + interval + user") ==
        "+(+(+(+(date, time), timestamp), interval), user)");
  CHECK(outcome("CREATE TABLE t (order INT, end INT, watermark INT, primary INT)") == "ok");
  CHECK(outcome("SELECT t.from AS select, count count FROM t") == "ok");
  CHECK_THAT(outcome("SELECT order FROM t"), Contains("if it is a name, write `order`"));
}

TEST_CASE("a syntax error says where it is and what was meant", "[parser]") {
  CHECK(outcome("SELECT a,\n  b FORM t") ==
        "error: expected the end of the statement, found 't'\n"
        " --> test.sql:2:10\n"
        "2 |   b FORM t\n"
        "  |          ^\n"
        "hint: instead of `FORM`, did you mean `FROM`?\n");
  const auto [sql, message] = GENERATE(table<std::string, std::string>({
      {"SELEC 1", "did you mean `SELECT`?"},
      {"CREATE TABEL t (a INT)", "did you mean `TABLE`?"},
      {"CREATE TABLE t (a STRNG)", "did you mean `STRING`?"},
      {"CREATE TABLE t (a INT b INT)", "expected ',' or ')'"},
      {"CREATE TABLE t (a DECIMAL(40, 2))", "a precision from 1 to 38"},
      {"CREATE TABLE t (a INT PRIMARY KEY)", "add NOT ENFORCED"},
      {"CREATE TABLE t (a INT) WITH ('a' = 'b'\n'c' = 'd')", "expected ',' or ')'"},
      {"SELECT \"a\"", "write 'text' or `name`"},
      {"SELECT a == 1", "write '='"},
      {"SELECT a::INT", "write CAST(value AS type)"},
      {"SELECT a && b", "write AND"},
      {"SELECT 名，a", "U+FF0C"},
      {"\xFF\xFE", "not valid UTF-8"},
      {"SELECT 'open", "never closed"},
      {"SELECT 1 /* open", "never closed"},
      {"SELECT\xC2\xA0"
       "1",
       "U+00A0"},
      {"SELECT '\xFF'", "not valid UTF-8"},
      {"SELECT DATE '2023-02-29'", "is not a date"},
      {"SELECT INTERVAL '1:75' HOUR TO MINUTE", "is not an interval in HOUR TO MINUTE"},
      {"SELECT x'abc'", "hexadecimal"},
      {"SELECT 1e999", "too large"},
      {"SELECT (1", "found the end of the script"},
      {"CREATE MODEL m", "does not support CREATE MODEL"},
      {"LOAD MODULE hive", "does not support LOAD MODULE"},
      {"DELETE FROM t", "does not support DELETE"},
  }));
  CHECK_THAT(outcome(sql), Contains(message));
}

TEST_CASE("parsing goes on after a broken statement", "[parser]") {
  const auto results = outcomes(
      "\xEF\xBB\xBFSELECT ';' FROM;\r\n;; SELECT 1; -- ;\r\n"
      "EXECUTE STATEMENT SET BEGIN INSERT t; INSERT INTO t VALUES 1; END;\n"
      "SET a.b = file:///x; SELECT 2");
  REQUIRE(results.size() == 5);
  CHECK_THAT(results[0], Contains("expected a table"));
  CHECK_THAT(results[2], Contains("expected INTO or OVERWRITE"));
  CHECK(std::ranges::count(results, "ok") == 3);
}

TEST_CASE("every prefix of a script is parsed or refused", "[parser]") {
  const std::string script =
      "CREATE TABLE t (a ROW<b INT ARRAY>, c AS E'\\u00e9' || U&'\\0041', WATERMARK FOR a AS a - INTERVAL '1 "
      "2' DAY TO HOUR);"
      "SET x=1; BEGIN STATEMENT SET; INSERT INTO t /*+ OPTIONS('a'='b') */ PARTITION (a = -1) ((SELECT * "
      "FROM "
      "TABLE(SESSION(TABLE t PARTITION BY a, DESCRIPTOR(a), 1)) MATCH_RECOGNIZE (PATTERN (A{1,}? B) DEFINE A "
      "AS 1))); END";
  CHECK(outcomes(script) == std::vector<std::string>(3, "ok"));
  for (size_t size = 1; size < script.size(); ++size) CHECK_FALSE(outcomes(script.substr(0, size)).empty());
}

TEST_CASE("long chains stay flat", "[parser]") {
  constexpr int links = 20'000;
  const auto conditions = query_of("SELECT a" + repeated(" AND a = 1", links));
  CHECK(std::get<syntax::Select>(conditions->body).items[0].value->as<syntax::Call>()->arguments.size() ==
        links + 1);
  const auto unions = query_of("SELECT 1" + repeated(" UNION ALL SELECT 1", links));
  CHECK(std::get<syntax::SetOperation>(unions->body).inputs.size() == links + 1);
}

TEST_CASE("deep trees are refused", "[parser]") {
  constexpr int depth = 20'000;
  const std::string sql = GENERATE_COPY(
      "SELECT " + repeated("(", depth), "SELECT " + repeated("NOT ", depth),
      "SELECT 1" + repeated(" + 1", depth), "SELECT a" + repeated("[1]", depth),
      repeated("SELECT * FROM (", depth), repeated("WITH a AS (", depth),
      "SELECT * FROM t" + repeated(", t", depth), "SELECT CAST(a AS " + repeated("ARRAY<", depth),
      "SELECT 1" + repeated(" UNION SELECT 1 EXCEPT SELECT 1", depth),
      "SELECT " + repeated("(", 100) + "1" + repeated(repeated(" + 1", 100) + ")", 100));
  CHECK_THAT(outcome(sql), Contains("nested more than"));
}

TEST_CASE("CASE operands that would multiply are refused", "[parser]") {
  CHECK_THAT(
      outcome("SELECT " + repeated("CASE ", 60) + "a" + repeated(" WHEN 1 THEN 2 WHEN 3 THEN 4 END", 60)),
      Contains("too large"));
}

}  // namespace
}  // namespace weir::parser
