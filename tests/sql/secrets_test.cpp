#include "core/secrets.hpp"

#include <catch2/catch.hpp>

#include "core/wording.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {

TEST_CASE("options may refer to the environment", "[secrets]") {
  CHECK(expand_environment("$${env:A} ${other} $") == "${env:A} ${other} $");
  CHECK_THAT(expand_environment("<${env:PATH}>"), Catch::Matches("<[^$]*/[^$]*>"));
  CHECK_THROWS_WITH(expand_environment("${env:PATH"), Catch::Contains("lacks its `}`"));
  CHECK(shown_value("password", "${env:A}") == "${env:A}");
  CHECK(shown_value("s3.access-key", "a") == "a");
  CHECK(shown_value("fields.token.length", "8") == "8");
  CHECK(shown_value("url", "a://u:p@h:1/d?Password=x@y&n=1") == "a://u:******@h:1/d?Password=******&n=1");
}

TEST_CASE("a slip does not show a password", "[secrets]") {
  const std::string option = GENERATE(
      R"("password" = "hunter2")", R"('password' = "hunter2")", "'password' = hunter2",
      "password = 'hunter2'", "`password` = 'hunter2'", "'password': 'hunter2'", "'password' = U&'hunter2'",
      "'passwd' = 'hunter2' x", "'pasword' = 'hunter2'", "'Passwrod' = 'hunter2'", "'pass-word' = 'hunter2'",
      "'pass' = 'hunter2'", "'s3.secert-key' = 'hunter2'",
      "'url' = 'jdbc:databricks://db;UID=me;PWD=hunter2'",
      "'url' = 'jdbc:oracle:thin:me/hunter2@//db:1521/shop'",
      "'url' = 'jdbc:mysql:/db/shop?password=hunter2'", "'url' = 'jdbc:mysql://db/shop&password=hunter2'",
      "'url' = 'jdbc:mysql://me:hunter2?@db/shop'");
  const std::string script = "CREATE TABLE t (n INT) WITH ('connector' = 'jdbc', 'table-name' = 't', " +
                             option + "); EXPLAIN SELECT * FROM t;";
  CAPTURE(option);
  CHECK_THAT(mask_secrets(script), !Catch::Contains("hunter2"));
  CHECK_THAT(sql_error(script), !Catch::Contains("hunter2") && !Catch::Equals(""));
}

TEST_CASE("a part of a script is masked even if its key lies outside it", "[secrets]") {
  const std::string script = std::string(100'000, ' ') + "'key.pem' = '" + std::string(9000, 'k') + "' rest";
  CHECK(mask_secrets(script, script.size() - 9, script.size()) == "***' rest");
}

TEST_CASE("a query is not taken for an option", "[secrets]") {
  const std::string query =
      R"(SELECT '{"token":"a"}', '{"token":' || x || '}', 'token' AS kind FROM t WHERE token = 'a' AND `password` = 'b')";
  CHECK(mask_secrets(query) == query);
}

TEST_CASE("no statement and no error shows a password", "[secrets]") {
  const std::string table =
      "/* it's */ CREATE TABLE t (n INT) WITH ('connector' = 'jdbc', 'table-name' = 't', 'password' = "
      "'a''hunter2', "
      "'url' = 'jdbc:mysql://db/shop?password=hunter2'); ";
  const std::string hinted = "SELECT * FROM t /*+ OPTIONS('password' = 'hunter2') */;";
  const std::string statement =
      GENERATE_COPY(std::string{"SHOW CREATE TABLE t;"}, "EXPLAIN " + hinted,
                    "CREATE VIEW v AS " + hinted + "SHOW CREATE VIEW v;",
                    "SET 'security.ssl.internal.key-password' = 'hunter2'; SET;", "EXPLAIN SELECT m FROM t;",
                    "ALTER TABLE t SET ('pasword' = 'x', 'password' = 'hunter2'); EXPLAIN SELECT * FROM t;",
                    "ALTER TABLE t SET ('url' = 'jdbc:mysql://me:hunter2@db/shop'); EXPLAIN SELECT * FROM t;",
                    "SET a.password = hunter2; nonsense;", "set 'a.secret'=hunter2; nonsense;",
                    "ALTER TABLE t SET ('password' 'hunter2');", "ALTER TABLE t SET ('password' = 'hunter2");
  std::string shown;
  try {
    shown = weir::joined(run_sql(table + statement).changes, "\n");
  } catch (const Error& error) {
    shown = error.report();
  }
  CAPTURE(statement);
  CHECK_THAT(shown, Catch::Contains("******") && !Catch::Contains("hunter2"));
}

}  // namespace weir::test
