#include <algorithm>
#include <string>
#include <vector>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "expressions/aggregates/resolve.hpp"
#include "expressions/functions/registry.hpp"
#include "tests/support/generated_docs.hpp"

namespace weir::test {
namespace {

std::string heading(std::string_view title) {
  return fmt::format("\n## {}\n\n| function | result |\n| --- | --- |\n", title);
}

std::string cell(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '|' ? std::string{"\\|"} : std::string{c};
  return escaped;
}

std::string table_row(std::string_view usage, std::string_view summary) {
  CAPTURE(usage);
  CHECK(summary.ends_with('.'));
  return fmt::format("| `{}` | {} |\n", cell(usage), cell(summary));
}

std::string scalar_reference() {
  const std::deque<Function>& functions = builtin_functions().functions();
  std::vector<std::string_view> families;
  for (const Function& function : functions) {
    if (std::ranges::count(families, function.family()) == 0) families.push_back(function.family());
  }
  std::string page;
  for (const std::string_view family : families) {
    page += heading(family);
    for (const Function& function : functions) {
      if (function.family() != family) continue;
      std::string summary{function.doc().summary};
      for (const std::string_view alias : function.doc().aliases)
        summary += fmt::format(" Also `{}`.", alias);
      page += table_row(function.doc().usage, summary);
    }
  }
  return page;
}

std::string aggregate_reference(std::string_view title, bool needs_over) {
  std::string page = heading(title);
  for (const AggregateDoc& function : aggregate_docs()) {
    if (function.needs_over == needs_over) page += table_row(function.usage, function.doc);
  }
  return page;
}

}  // namespace

TEST_CASE("the function reference lists the functions as they are declared", "[docs]") {
  check_generated_block("functions.md", "functions",
                        scalar_reference() + aggregate_reference("Aggregates", false) +
                            aggregate_reference("Only with OVER", true) + "\n");
}

}  // namespace weir::test
