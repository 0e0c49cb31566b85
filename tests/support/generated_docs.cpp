#include "tests/support/generated_docs.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/support/files.hpp"

namespace weir::test {

void check_generated_block(std::string_view page, std::string_view name, const std::string& text) {
  const std::string path = project_path(fmt::format("docs/{}", page));
  const std::string opening = fmt::format("<!-- generated: {} -->\n", name);
  std::string content = read_file(path);
  CAPTURE(path, opening);
  REQUIRE(content.find(opening) != std::string::npos);
  const size_t begin = content.find(opening) + opening.size();
  const size_t end = content.find("<!-- end -->", begin);
  REQUIRE(end != std::string::npos);

  if (std::getenv("WEIR_UPDATE_DOCS") != nullptr) {
    write_file(path, content.replace(begin, end - begin, text));
  } else {
    INFO("to bring the page up to date, run this test with WEIR_UPDATE_DOCS=1");
    CHECK(content.substr(begin, end - begin) == text);
  }
}

}  // namespace weir::test
