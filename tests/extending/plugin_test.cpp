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
