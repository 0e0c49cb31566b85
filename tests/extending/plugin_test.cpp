#include <catch2/catch.hpp>

#include "tests/cli/weir_process.hpp"
#include "weir/version.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

std::string example() { return project_path("examples/text_plugin.sql"); }

TEST_CASE("--load brings a plug-in's functions to run and check") {
  const auto ending = WeirProcess{{"run", "--output", "csv", "--load", WEIR_TEXT_PLUGIN, example()}}.wait();
  CHECK(ending.errors.empty());
  CHECK(ending.output == "op,card,usual_length\n+I,************1111,5\n");
  CHECK(WeirProcess{{"check", "--load", WEIR_TEXT_PLUGIN, example()}}.wait().status == 0);
  CHECK(WeirProcess{{"check", example()}}.wait().status == 1);
}

TEST_CASE("options may come before the command") {
  const auto ending =
      WeirProcess{{"--load", WEIR_TEXT_PLUGIN, "--fresh", "--output=csv", "run", example()}}.wait();
  CHECK(ending.output == "op,card,usual_length\n+I,************1111,5\n");
  const auto value = WeirProcess{{"--load", "run"}}.wait();
  CHECK_THAT(value.errors, Contains("cannot load the plug-in run"));
}

TEST_CASE("a catalog folder keeps the names of functions") {
  const TemporaryFolder folder;
  const auto run = [&](const std::string& sql, bool loads = true) {
    std::vector<std::string> words{"run", "--output", "csv", "--catalog", folder.path(), "-"};
    if (loads) words.insert(words.end(), {"--load", WEIR_TEXT_PLUGIN});
    const auto ending = WeirProcess{words, sql}.wait();
    return ending.output + ending.errors;
  };
  CHECK(run("CREATE DATABASE db; CREATE FUNCTION db.Pieces AS 'words'; CREATE TEMPORARY FUNCTION gone AS "
            "'words'")
            .empty());
  CHECK(read_file(folder / "default_catalog/db/Pieces.function.sql") ==
        "CREATE FUNCTION `default_catalog`.`db`.`Pieces` AS 'words';\n");
  const std::string call = "USE db; SELECT word FROM TABLE(pieces('one two'))";
  CHECK(run(call) == "op,word\n+I,one\n+I,two\n");
  CHECK_THAT(run(call, false), Contains("'words'") && Contains("--load"));
  CHECK_THAT(run("DROP TEMPORARY FUNCTION gone"), Contains("does not exist"));
  CHECK_THAT(run("DROP DATABASE db"), Contains("is not empty"));
  CHECK(run("DROP FUNCTION db.PIECES", false).empty());
  CHECK(run("DROP DATABASE db").empty());
  CHECK_THAT(run("CREATE FUNCTION db.pieces AS 'words'"), Contains("unknown database"));
}

TEST_CASE("a script that adds a jar runs, whether or not it exists") {
  const auto ending =
      WeirProcess{{"run", "--output", "csv", "-"},
                  "ADD JAR 'x.jar'; ADD JAR 'y.jar'; ADD JAR 'x.jar'; REMOVE JAR 'y.jar'; RESET; SHOW JARS"}
          .wait();
  CHECK(ending.status == 0);
  CHECK(ending.output == "op,jars\n+I,x.jar\n");
  CHECK(ending.errors.empty());
}

TEST_CASE("--load brings them to the shell") {
  const auto ending =
      WeirProcess{{"--load", WEIR_TEXT_PLUGIN}, "SELECT word FROM TABLE(words('one two'));"}.wait();
  CHECK_THAT(ending.output, Contains("two"));
}

TEST_CASE("what is no plug-in for this version is refused by name") {
  const auto refusal = [](const std::string& path) {
    const auto ending = WeirProcess{{"run", "--load", path, "-"}, "SELECT 1"}.wait();
    CHECK(ending.status == 2);
    CHECK_THAT(ending.errors, Contains("cannot load the plug-in " + path));
    return ending.errors;
  };
  CHECK_THAT(refusal(WEIR_STALE_PLUGIN),
             Contains(std::string{"built for weir 0.0.1, but this is weir "} + version));
  CHECK_THAT(refusal(WEIR_LIBRARY), Contains("it has no WEIR_PLUGIN"));
  CHECK_THAT(refusal(example()), Contains("ELF"));
  CHECK_THAT(refusal("missing.so"), Contains("No such file"));
}

}  // namespace
}  // namespace weir::test
