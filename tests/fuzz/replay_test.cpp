#include <catch2/catch.hpp>

#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {

TEST_CASE("every seed passes") {
  const std::vector<std::string> inputs = seeds();
  REQUIRE_FALSE(inputs.empty());
  for (const std::string& input : inputs) {
    CAPTURE(input);
    CHECK_NOTHROW(run(input));
  }
}

TEST_CASE("every input that once showed a fault passes") {
  // A fault of one parser is a fair trial of the others.
  for (const std::string& path : project_files("tests/fuzz/found")) {
    CAPTURE(path);
    CHECK_NOTHROW(run(test::read_file(path)));
  }
}

}  // namespace weir::fuzz
