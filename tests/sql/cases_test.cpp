// Makes a test of each file under cases/, named by its path: `test_sql 'windows/*'` runs one folder.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "checkpoints/checkpoint_file.hpp"
#include "core/ascii.hpp"
#include "tests/sql/case_file.hpp"
#include "tests/sql/interruption.hpp"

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

void check_result(const CaseFile& file, const std::string& check, const SqlResult& result) {
  const auto rounded = [&](const SqlResult& exact) {
    return file.field("approximate").empty() ? exact : approximated(exact);
  };
  const SqlResult actual = rounded(result);
  const SqlResult expected = rounded(file.expected());
  REQUIRE(actual.header == expected.header);
  REQUIRE(text_of(compared(actual, check)) == text_of(compared(expected, check)));
}

void check_run(const CaseFile& file, const std::string& check, SqlSettings settings) {
  settings["weir.overflow"] = "flink";
  const TemporaryFolder folder;
  const std::string script = file.set_up(folder);
  if (file.field("check") == "error") {
    check_refusal(file, script, settings);
  } else {
    check_result(file, check, run_sql(script, settings));
  }
}

void check_on_nodes(const CaseFile& file, const std::string& nodes) {
  if (file.field("parallel").starts_with("no, ")) {
    check_run(file, file.field("check"), {{"weir.nodes", nodes}, {"parallelism.default", "1"}});
  } else {
    check_run(file, "table", {{"weir.nodes", nodes}});
  }
}

/// A case that is run in two parts, with a checkpoint between them.
class Resumption {
public:
  explicit Resumption(const CaseFile& file) : script_{file.set_up(folder_)} {}

  bool mentions(std::string_view text) const { return ascii::upper(script_).find(text) != std::string::npos; }
  /// Of a script's first job. The first is that of its start.
  std::string second_checkpoint() const { return folder_ / ".state/job-1.2.checkpoint"; }

  void start(const Cut& cut, int parallelism) { first_ = run(cut, parallelism); }

  /// The script's last result, from both parts.
  SqlResult finish(int parallelism) const {
    SqlResult rest = run({}, parallelism);
    if (rest.count == 0) return first_;
    // A batch job starts over.
    const bool goes_on = rest.was_told("resuming") && !is_batch() && rest.header == first_.header;
    if (goes_on && rest.count == 1)
      rest.changes.insert(rest.changes.begin(), first_.changes.begin(), first_.changes.end());
    return rest;
  }

private:
  bool is_batch() const {
    const std::string script = ascii::upper(script_);
    return script.rfind("'BATCH'") + 1 > script.rfind("'STREAMING'") + 1;
  }

  SqlResult run(const Cut& cut, int parallelism) const {
    const SqlSettings settings{{"weir.overflow", "flink"},
                               {"execution.checkpointing.dir", folder_ / ".state"},
                               {"parallelism.default", std::to_string(parallelism)}};
    return run_in_rows(script_, settings, folder_.path(), cut);
  }

  /// In memory, or syncing would take most of the time.
  TemporaryFolder folder_{"/dev/shm"};
  std::string script_;
  SqlResult first_;
};

void check_resumed(const CaseFile& file, const std::string& check, int before, int after) {
  Resumption resumption{file};
  if (check == "error" || file.field("resumes").starts_with("no, ") || !resumption.mentions("'FILESYSTEM'"))
    return;
  std::mt19937 random{Catch::rngSeed() +
                      static_cast<unsigned>(hash_bytes(Catch::getResultCapture().getCurrentTestName())) +
                      after};
  resumption.start([&](RowIndex rows) { return static_cast<RowIndex>(random() % (rows + 1)); }, before);
  const bool keeps_changes = before == after && !resumption.mentions("MINI-BATCH");
  check_result(file, keeps_changes ? check : "table", resumption.finish(after));
}

/// Resumes from a checkpoint that an earlier weir took halfway through the case.
void check_stored_checkpoint(const CaseFile& file, const std::string& path) {
  Resumption resumption{file};
  resumption.start(halfway, 1);
  if (std::getenv("WEIR_UPDATE_CHECKPOINTS") != nullptr)
    write_file(path, read_file(resumption.second_checkpoint()));

  const auto stored = checkpoints::Checkpoint::open(locate(path).files->open(path));
  REQUIRE(stored != nullptr);
  REQUIRE(
      std::ranges::any_of(stored->manifest().nodes, [](const auto& node) { return !node.blocks.empty(); }));
  write_file(resumption.second_checkpoint(), read_file(path));
  check_result(file, "table", resumption.finish(1));
}

class CaseTest final : public Catch::ITestInvoker {
public:
  explicit CaseTest(std::string path) : path_{std::move(path)} {}

  void invoke() const override {
    const CaseFile file{read_file(path_)};
    const std::string check = file.field("check");
    if (const char* nodes = std::getenv("WEIR_TEST_NODES")) {
      SECTION("on nodes") { check_on_nodes(file, nodes); }
    }
    SECTION("default batches") { check_run(file, check, {}); }
    SECTION("batches of 1") { check_run(file, check, {{"weir.batch.max-rows", "1"}}); }
    SECTION("batches of 3") { check_run(file, check, {{"weir.batch.max-rows", "3"}}); }
    SECTION("resumed") { check_resumed(file, check, 1, 1); }
    if (const std::string stored = fs::path{path_}.replace_extension("checkpoint"); fs::exists(stored)) {
      SECTION("stored checkpoint") { check_stored_checkpoint(file, stored); }
    }
    if (!file.field("parallel").starts_with("no, ")) {
      SECTION("parallelism 4") { check_run(file, "table", {{"parallelism.default", "4"}}); }
      SECTION("rescaled") { check_resumed(file, check, 2, 3); }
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
