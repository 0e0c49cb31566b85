#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/weir_process.hpp"
#include "tests/files/any_folder.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

std::string table(const AnyFolder& folder, std::string_view name, std::string_view definition,
                  std::string_view options) {
  return fmt::format("CREATE TABLE {} {} WITH ('connector' = 'filesystem', 'path' = '{}/', {});\n", name,
                     definition, folder.address_of(name), options);
}

template <class Condition>
bool comes_true(const Condition& condition) {
  for (int tries = 0; tries < 600 && !condition(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  return condition();
}

std::string output_of(const AnyFolder& folder, const std::string& script) {
  const auto ending = WeirProcess{folder.run_arguments({"--output", "csv"}), script}.wait();
  INFO(ending.errors);
  REQUIRE(ending.status == 0);
  return ending.output;
}

void stop(WeirProcess& process) {
  process.signal(SIGTERM);
  const auto ending = process.wait();
  INFO(ending.errors);
  REQUIRE(ending.status == 0);
}

std::vector<std::string> with_checkpoints(const AnyFolder& folder) {
  return folder.run_arguments({"-Dexecution.checkpointing.interval=100ms",
                               "-Dexecution.checkpointing.dir=" + folder.address_of("state")});
}

TEST_CASE_METHOD(AnyFolder,
                 "a monitored folder is read as files arrive, and the changing counts are written") {
  const std::string script =
      table(*this, "words", "(word STRING)", "'format' = 'csv', 'source.monitor-interval' = '50ms'") +
      table(*this, "counts", "(word STRING, n BIGINT)", "'format' = 'canal-json'") +
      "INSERT INTO counts SELECT word, COUNT(*) FROM words GROUP BY word";
  const auto change = [](std::string_view word, int n, std::string_view type) {
    return fmt::format(R"({{"data":[{{"word":"{}","n":{}}}],"type":"{}"}})"
                       "\n",
                       word, n, type);
  };
  std::string expected;
  const auto arrives = [&](std::string_view name, std::string_view words, const std::string& changes) {
    put(fmt::format("words/{}", name), words);
    expected += changes;
    comes_true([&] { return text_in("counts").size() >= expected.size(); });
    REQUIRE(text_in("counts") == expected);
  };

  files().make_folder(*this / "words");
  WeirProcess first{with_checkpoints(*this), script};
  arrives("first file", "a\nb\n", change("a", 1, "INSERT") + change("b", 1, "INSERT"));
  arrives("new+folder/é", "a\n", change("a", 1, "DELETE") + change("a", 2, "INSERT"));
  CHECK_THAT(WeirProcess(with_checkpoints(*this), script).wait().errors, Contains("another run is using"));
  stop(first);

  WeirProcess resumed{with_checkpoints(*this), script};
  arrives("100%", "b\n", change("b", 1, "DELETE") + change("b", 2, "INSERT"));
  stop(resumed);
}

TEST_CASE_METHOD(AnyFolder, "many small files are each read once, and in order by one reader") {
  std::string expected = "op,n\n";
  for (int n = 0; n < 30; ++n) {
    put(fmt::format("small/{}", n), fmt::format("{}\n", n));
    expected += fmt::format("+I,{}\n", n);
  }
  CHECK(output_of(*this, table(*this, "small", "(n INT)", "'format' = 'csv'") +
                             "SET 'parallelism.default' = '1'; SELECT * FROM small") == expected);
}

TEST_CASE_METHOD(AnyFolder, "partitions are written, replaced and read back") {
  const std::string sales =
      table(*this, "sales", "(n INT, shop STRING) PARTITIONED BY (shop)", "'format' = 'json'");
  CHECK(output_of(*this, sales + R"(
      SET 'execution.runtime-mode' = 'batch';
      INSERT INTO sales VALUES (1, 'a b+c'), (2, '50%/é:'), (3, CAST(NULL AS STRING));
      INSERT OVERWRITE sales VALUES (4, 'a b+c');
      SELECT n, COALESCE(shop, 'none') AS shop FROM sales ORDER BY n)") ==
        "op,n,shop\n+I,2,50%/é:\n+I,3,none\n+I,4,a b+c\n");
}

TEST_CASE_METHOD(AnyFolder, "a partition that waits for the watermark still gets its mark after a restart") {
  const std::string script = table(*this, "events", "(ts TIMESTAMP(3), WATERMARK FOR ts AS ts)",
                                   "'format' = 'csv', 'source.monitor-interval' = '50ms'") +
                             table(*this, "days", "(n INT, d STRING) PARTITIONED BY (d)", R"('format' = 'csv',
          'sink.partition-commit.policy.kind' = 'success-file', 'sink.partition-commit.trigger' = 'partition-time',
          'sink.partition-commit.delay' = '1 d')") +
                             "INSERT INTO days SELECT 1, DATE_FORMAT(ts, 'yyyy-MM-dd') FROM events";
  const auto is_marked = [&](std::string_view day) {
    return files().status(*this / fmt::format("days/d={}/_SUCCESS", day)).has_value();
  };

  put("events/1", "2025-03-01 10:00:00\n");
  WeirProcess first{with_checkpoints(*this), script};
  REQUIRE(comes_true([&] { return !text_in("days").empty(); }));
  stop(first);
  CHECK_FALSE(is_marked("2025-03-01"));

  put("events/2", "2025-03-02 00:00:01\n");
  WeirProcess resumed{with_checkpoints(*this), script};
  CHECK(comes_true([&] { return is_marked("2025-03-01"); }));
  stop(resumed);
  CHECK_FALSE(is_marked("2025-03-02"));
}

}  // namespace
}  // namespace weir::test
