// The lexer, the parser, the binder and the planner, as `weir check` runs them. Constants are folded on the
// way, so this reaches the scalar functions too.
#include <stdexcept>

#include "sql/session/check.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"
#include "tests/support/manual_clock.hpp"

namespace weir::fuzz {
namespace {

/// A statement turns every exception into an `Error`. Those of the standard library tell a user nothing.
void require_deliberate(const Error& error) {
  const std::string report = error.report();
  for (const std::string_view start : {"array::", "bad optional", "bad_", "basic_string", "cannot create std",
                                       "map::", "out of memory", "std::", "unordered_map::", "vector::"}) {
    if (std::string_view{error.what()}.starts_with(start)) throw std::logic_error{report};
  }
}

}  // namespace

void run(std::string_view input) {
  static const session::State fresh{std::make_shared<test::ManualClock>()};
  SessionListener nobody;
  const auto script = std::make_shared<const Script>(Script{"input", std::string{input}});
  for (const Error& error : session::check_script(fresh, script, nobody)) require_deliberate(error);
}

std::vector<std::string> seeds() {
  std::vector<std::string> scripts;
  for (const std::string& path : project_files("tests/sql/cases", ".case")) {
    constexpr std::string_view mark = "=== script\n";
    std::string text = test::read_file(path);
    text.erase(0, text.find(mark) + mark.size());
    scripts.push_back(text.substr(0, text.find("\n=== ")));
  }
  for (const std::string_view folder : {"benchmarks", "examples", "tests/connectors", "tests/sql/catalog"}) {
    for (const std::string& path : project_files(folder, ".sql")) scripts.push_back(test::read_file(path));
  }
  return scripts;
}

}  // namespace weir::fuzz
