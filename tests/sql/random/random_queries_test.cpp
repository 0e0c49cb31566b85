// A random query must leave one table, however it is run. docs/testing.md says how to run more of them.

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/sql/random/ways.hpp"

namespace weir::test {
namespace {

struct Fault {
  /// Its first words tell the kind.
  std::string description;
  std::string case_text;
};

class Trial {
public:
  explicit Trial(Choices& choices)
      : first_way_{Way::random(choices)}, second_way_{Way::random(choices)}, script_{choices, Dialect::weir} {
    // A batch job is not resumed, but starts over.
    if (!script_.streaming) first_way_.stop_at_eighths.reset();
    if (script_.batch) second_way_.stop_at_eighths.reset();
  }

  /// Compares two ways with the plan as it was written. The second is in batch mode, if the query has both
  /// forms.
  std::optional<Fault> fault() const {
    const RandomScript::Form& form = script_.streaming ? *script_.streaming : *script_.batch;
    Way as_written;
    as_written.settings["weir.optimizer.enabled"] = "false";
    std::string doing = as_written.describe();
    try {
      const ReadyScript script{form};
      const SqlResult expected = script.run(as_written);
      expected.table();
      doing = first_way_.describe();
      check(script, first_way_, expected);
      doing = second_way_.describe();
      if (script_.streaming && script_.batch) {
        doing += ", in batch mode";
        check(ReadyScript{*script_.batch}, second_way_, expected);
      } else {
        check(script, second_way_, expected);
      }
    } catch (const std::exception& error) {
      return Fault{fmt::format("{}\nwith {}", error.what(), doing), form.as_case()};
    }
    return std::nullopt;
  }

private:
  static void check(const ReadyScript& script, const Way& way, const SqlResult& expected) {
    try {
      script.check(way, expected);
    } catch (const Error& error) {
      // The first run wrapped around where this one may stop.
      const bool overflows = error.hint().find("weir.overflow") != std::string::npos;
      if (!overflows || way.settings.at("weir.overflow") != "error") throw;
    }
  }

  Way first_way_;
  Way second_way_;
  RandomScript script_;
};

/// Writes the smallest case found that has the same kind of fault, and describes that fault.
std::string shrink_to_file(const Tape& tape, Fault fault, const std::string& path) {
  const std::string kind = fault.description.substr(0, 12);
  if (std::getenv("WEIR_NO_SHRINKING") == nullptr) {
    shrink(tape, [&](Choices& choices) {
      const std::optional<Fault> found = Trial{choices}.fault();
      const bool is_alike = found && found->description.starts_with(kind);
      if (is_alike && found->case_text.size() <= fault.case_text.size()) fault = *found;
      return is_alike;
    });
  }
  write_file(path, fault.case_text);
  return fmt::format("{}\nThe smallest such case is {}", fault.description, path);
}

void for_each_seed(const std::function<void(uint64_t, Choices&)>& visit) {
  const char* wanted = std::getenv("WEIR_QUERIES");
  const uint64_t count = wanted != nullptr ? std::stoull(wanted) : 500;
  for (uint64_t seed = Catch::rngSeed(); seed < Catch::rngSeed() + count; ++seed) {
    CAPTURE(seed);
    Choices choices{seed};
    visit(seed, choices);
  }
}

TEST_CASE("random queries leave the same table however they are run", "[random]") {
  for_each_seed([](uint64_t seed, Choices& choices) {
    const std::optional<Fault> fault = Trial{choices}.fault();
    INFO((fault ? shrink_to_file(choices.tape(), *fault, fmt::format("./random_{}.case", seed)) : ""));
    CHECK_FALSE(fault.has_value());
  });
}

TEST_CASE("an update deletes its old row from a sink whose key holds an updated column") {
  const ReadyScript script{
      {.select = "SELECT word, COUNT(*) AS n FROM (VALUES 'a', 'a') AS t (word) GROUP BY word"}};
  CHECK_NOTHROW(script.check({.key_width = 2}, script.run({})));
}

TEST_CASE("write random cases for Flink to answer", "[.][for flink]") {
  const char* folder = std::getenv("WEIR_KEEP_CASES");
  REQUIRE(folder != nullptr);
  for_each_seed([&](uint64_t seed, Choices& choices) {
    const RandomScript script{choices, Dialect::flink};
    if (script.streaming)
      write_file(fmt::format("{}/streaming/{}.case", folder, seed), script.streaming->as_case());
    if (script.batch) write_file(fmt::format("{}/batch/{}.case", folder, seed), script.batch->as_case());
  });
}

}  // namespace
}  // namespace weir::test
