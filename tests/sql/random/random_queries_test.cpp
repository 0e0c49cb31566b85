// A random query must leave one table, however it is run. docs/testing.md says how to run more of them.

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/sql/case_file.hpp"
#include "tests/sql/interruption.hpp"
#include "tests/sql/random/queries.hpp"
#include "tests/sql/random/tables.hpp"

namespace weir::test {
namespace {

/// A case without its answer.
std::string random_case(Choices& choices) {
  std::vector<RandomTable> tables;
  std::vector<Relation> relations;
  for (const std::string name : {"t1", "t2", "t3"}) {
    tables.push_back(RandomTable::declare(choices, name, name != "t1" && choices.one_in(2)));
    relations.push_back(tables.back().relation);
  }
  const std::string query = QueryMaker{choices, relations}.script(3);
  std::string text = "-- check: table\n";
  std::string ddl;
  for (const RandomTable& table : tables) {
    if (query.find(table.relation.sql) == std::string::npos) continue;
    text += table.file_section(choices);
    ddl += table.ddl();
  }
  return text + "=== script\n" + ddl + query + "=== expect\n";
}

/// One way to run a script.
struct Way {
  static Way random(Choices& choices) {
    Way way{{{"weir.batch.max-rows", choices.word({"4096", "1", "2", "5"})},
             {"parallelism.default", choices.word({"1", "2", "3"})}}};
    if (choices.one_in(3)) way.settings["table.exec.mini-batch.size"] = choices.word({"1000", "2", "5"});
    if (choices.one_in(4)) way.stop_at_eighths = choices.below(9);
    way.resumed_parallelism = choices.word({"1", "2", "3"});
    return way;
  }

  std::string describe() const {
    const auto spell = [](const auto& setting) { return setting.first + '=' + setting.second; };
    const std::string stop = stop_at_eighths ? fmt::format(", stopped at {}/8 and resumed at parallelism {}",
                                                           *stop_at_eighths, resumed_parallelism)
                                             : "";
    return joined(settings, " ", spell) + stop;
  }

  SqlSettings settings;
  std::optional<int> stop_at_eighths;
  std::string resumed_parallelism;
};

class Trial {
public:
  explicit Trial(Choices& choices)
      : ways_{Way::random(choices), Way::random(choices)}, text_{random_case(choices)} {}

  const std::string& text() const { return text_; }

  /// Empty if every way leaves the table that plain streaming does. Otherwise its first line tells the kind
  /// of fault.
  std::string fault() const {
    std::string doing = "streaming";
    try {
      const Lines expected = run({}).table();
      for (const Way& way : all_ways()) {
        doing = way.describe();
        const Lines actual = run(way).table();
        if (actual != expected)
          return fmt::format("tables differ\nwith {}:\n{}\nbut streaming:\n{}", doing, joined(actual, "\n"),
                             joined(expected, "\n"));
      }
    } catch (const std::exception& error) {
      return fmt::format("{}\nwith {}", error.what(), doing);
    }
    return {};
  }

private:
  std::vector<Way> all_ways() const {
    std::vector<Way> ways = ways_;
    // Batch mode reads no changelogs.
    if (text_.find("debezium") != std::string::npos) return ways;
    Way batch{ways_[0].settings};
    batch.settings["execution.runtime-mode"] = "batch";
    ways.push_back(batch);
    return ways;
  }

  SqlResult run(const Way& way) const {
    SqlSettings settings = way.settings;
    settings["weir.overflow"] = "flink";
    if (!way.stop_at_eighths) return run_sql(script_, settings);

    const TemporaryFolder checkpoints{"/dev/shm"};
    settings["execution.checkpointing.dir"] = checkpoints.path();
    SqlResult result = run_in_rows(script_, settings, folder_.path(),
                                   [&](RowIndex rows) { return rows * *way.stop_at_eighths / 8; });
    settings["parallelism.default"] = way.resumed_parallelism;
    SqlResult rest = run_in_rows(script_, settings, folder_.path());
    if (!rest.was_told("resuming")) return rest;
    result.changes.insert(result.changes.end(), rest.changes.begin(), rest.changes.end());
    return result;
  }

  std::vector<Way> ways_;
  std::string text_;
  TemporaryFolder folder_{"/dev/shm"};
  std::string script_ = CaseFile{text_}.set_up(folder_);
};

/// Writes the smallest case found that has the same kind of fault, and gives that fault.
std::string shrink_to_file(const Tape& tape, const std::string& fault, const std::string& path) {
  const std::string kind = fault.substr(0, 12);
  Choices smallest{shrink(tape, [&](Choices& choices) { return Trial{choices}.fault().starts_with(kind); })};
  const Trial trial{smallest};
  write_file(path, trial.text());
  return fmt::format("{}\nThe smallest such case is {}", trial.fault(), path);
}

TEST_CASE("random queries leave the same table however they are run", "[random]") {
  const char* wanted = std::getenv("WEIR_QUERIES");
  const uint64_t count = wanted != nullptr ? std::stoull(wanted) : 500;
  for (uint64_t seed = Catch::rngSeed(); seed < Catch::rngSeed() + count; ++seed) {
    CAPTURE(seed);
    Choices choices{seed};
    const Trial trial{choices};
    if (const char* folder = std::getenv("WEIR_KEEP_CASES"))
      write_file(fmt::format("{}/{}.case", folder, seed), trial.text());
    const std::string fault = trial.fault();
    INFO((fault.empty() ? "" : shrink_to_file(choices.tape(), fault, fmt::format("./random_{}.case", seed))));
    CHECK(fault.empty());
  }
}

}  // namespace
}  // namespace weir::test
