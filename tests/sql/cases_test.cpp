// Makes a test of each file under cases/, named by its path: `test_sql 'windows/*'` runs one folder.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include <catch2/catch.hpp>

#include "tests/sql/case_file.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;

/// A line each, so that a failure reads like the case file.
std::string text_of(const Lines& lines) {
  std::string text = "\n";
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

/// The part of a result that must agree.
Lines compared(SqlResult result, const std::string& check) {
  if (check == "table") return result.table();
  if (check == "rows") {
    std::ranges::sort(result.changes);
  } else if (check != "changelog") {
    FAIL("unknown check `" << check << "`");
  }
  return result.changes;
}

void check_refusal(const CaseFile& file, const std::string& script, const SqlSettings& settings) {
  REQUIRE_FALSE(file.field("mentions").empty());
  try {
    run_sql(script, settings);
    FAIL("ran, but should be refused");
  } catch (const Error& error) {
    REQUIRE_THAT(error.report(), Catch::Contains(file.field("mentions"), Catch::CaseSensitive::No));
  }
}

void check_run(const CaseFile& file, const std::string& check, SqlSettings settings) {
  settings["weir.overflow"] = "flink";
  const TemporaryFolder folder;
  const std::string script = file.set_up(folder);
  if (file.field("check") == "error") {
    check_refusal(file, script, settings);
    return;
  }
  const auto rounded = [&](const SqlResult& result) {
    return file.field("approximate").empty() ? result : approximated(result);
  };
  const SqlResult actual = rounded(run_sql(script, settings));
  const SqlResult expected = rounded(file.expected());
  REQUIRE(actual.header == expected.header);
  REQUIRE(text_of(compared(actual, check)) == text_of(compared(expected, check)));
}

class CaseTest final : public Catch::ITestInvoker {
public:
  explicit CaseTest(std::string path) : path_{std::move(path)} {}

  void invoke() const override {
    const CaseFile file{read_file(path_)};
    const std::string check = file.field("check");
    SECTION("default batches") { check_run(file, check, {}); }
    SECTION("batches of 1") { check_run(file, check, {{"weir.batch.max-rows", "1"}}); }
    SECTION("batches of 3") { check_run(file, check, {{"weir.batch.max-rows", "3"}}); }
    if (!file.field("parallel").starts_with("no, ")) {
      SECTION("parallelism 4") { check_run(file, "table", {{"parallelism.default", "4"}}); }
    }
  }

private:
  std::string path_;
};

bool register_cases() {
  const char* chosen = std::getenv("WEIR_CASES");
  const fs::path root = chosen != nullptr ? chosen : project_path("tests/sql/cases");
  const std::set<fs::path> paths{fs::recursive_directory_iterator{root}, {}};
  for (const fs::path& path : paths) {
    if (path.extension() != ".case") continue;
    const std::string name = path.lexically_relative(root).replace_extension();
    const Catch::AutoReg registration{new CaseTest{path}, CATCH_INTERNAL_LINEINFO, "", {name, "[case]"}};
  }
  return true;
}

[[maybe_unused]] const bool registered = register_cases();

}  // namespace
}  // namespace weir::test
