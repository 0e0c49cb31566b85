#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <random>
#include <sstream>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/weir_process.hpp"
#include "tests/files/any_folder.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

/// Windows, joins and Top-N, each into a folder of its own, and then a statement that reads one of those.
constexpr std::string_view script_text = R"(
  CREATE TABLE events (n BIGINT, k AS MOD(n * 7, 23), ts AS TO_TIMESTAMP_LTZ(n * 10, 3), WATERMARK FOR ts AS ts)
  WITH ('connector' = 'datagen', 'rows-per-second' = '{1}',
        'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '4000');
  CREATE TABLE windows (a BIGINT, b BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{0}/windows');
  CREATE TABLE pairs WITH ('path' = '{0}/pairs') LIKE windows;
  CREATE TABLE near_pairs WITH ('path' = '{0}/near_pairs') LIKE windows;
  CREATE TABLE window_tops WITH ('path' = '{0}/window_tops') LIKE windows;
  CREATE TABLE tops WITH ('path' = '{0}/tops', 'format' = 'debezium-json') LIKE windows;
  CREATE TABLE totals WITH ('path' = '{0}/totals') LIKE windows;
  EXECUTE STATEMENT SET BEGIN
    INSERT INTO windows SELECT k, SUM(n)
      FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '3' SECOND))
      GROUP BY k, window_start, window_end;
    INSERT INTO pairs SELECT l.n, r.n FROM events l JOIN events r ON l.n = r.n * 2;
    INSERT INTO near_pairs SELECT l.n, r.n FROM events l LEFT JOIN events r
      ON l.k = r.k AND r.n > l.n AND r.ts BETWEEN l.ts AND l.ts + INTERVAL '1' SECOND;
    INSERT INTO window_tops SELECT k, n FROM (
      SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, k ORDER BY n DESC) AS place
      FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND))) WHERE place <= 2;
    INSERT INTO tops SELECT k, n FROM (
      SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY MOD(n * 37, 1009), n) AS place FROM events)
      WHERE place <= 3;
  END;
  SET 'execution.runtime-mode' = 'batch';
  INSERT INTO totals SELECT a, SUM(b) FROM windows GROUP BY a;
)";

class Script {
public:
  explicit Script(int rows_per_second)
      : text_{fmt::format(script_text, folder_.address_of("out"), rows_per_second)} {}

  std::unique_ptr<WeirProcess> start(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"-Dexecution.checkpointing.interval=5ms",
                               "-Dexecution.checkpointing.dir=" + folder_.address_of("state")});
    return std::make_unique<WeirProcess>(folder_.run_arguments(more), text_);
  }

  bool has_begun() const { return holds(folder_ / "out/pairs", "part-"); }
  /// A kill can come between the end of the script and that of its process.
  bool has_finished() const {
    return holds(folder_ / "out/totals", "part-") &&
           (holds(folder_ / "state", "weir.clearing") || !holds(folder_ / "state", "job-"));
  }

  /// How often each table has each line. Hidden files count too, for none may be left.
  std::map<std::string, int> output() const {
    std::map<std::string, int> lines;
    for (const FileStatus& file : folder_.files().files_below(folder_ / "out")) {
      const std::string table = folder_of(file.path).substr(folder_.path().size());
      std::istringstream text{folder_.content_of(file.path)};
      for (std::string line; std::getline(text, line);) ++lines[fmt::format("{}: {}", table, line)];
    }
    return lines;
  }

private:
  bool holds(const std::string& folder, std::string_view prefix) const {
    return folder_.files().status(folder) &&
           std::ranges::any_of(folder_.files().list(folder),
                               [&](const FileStatus& file) { return file.name().starts_with(prefix); });
  }

  AnyFolder folder_;
  std::string text_;
};

constexpr int slowly = 10'000;
constexpr int at_once = 1'000'000'000;

void finish(const Script& script) {
  const auto ending = script.start()->wait();
  INFO(ending.errors);
  REQUIRE(ending.status == 0);
}

void check_output(const Script& script) {
  static const std::map<std::string, int> expected = [] {
    const Script undisturbed{at_once};
    finish(undisturbed);
    return undisturbed.output();
  }();
  REQUIRE(expected.size() > 10'000);
  const std::map<std::string, int> actual = script.output();
  std::vector<std::pair<std::string, int>> differences;
  std::ranges::set_symmetric_difference(actual, expected, std::back_inserter(differences));
  INFO((differences.empty() ? "" : differences.front().first));
  REQUIRE(differences.empty());
}

void wait_until_begun(const Script& script, WeirProcess& process) {
  while (!script.has_begun() && !process.has_exited())
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  if (!script.has_begun()) FAIL("weir ended before it wrote anything: " << process.wait().errors);
}

TEST_CASE("a process that is killed at any moment loses no row and repeats none", "[crash]") {
  const char* chosen = std::getenv("WEIR_KILLS");
  std::mt19937 random{Catch::rngSeed()};
  // On a server each step takes longer, and kills are to hit them all.
  const int slowness = AnyFolder{}.files().is_remote() ? 15 : 1;
  for (int kills_left = chosen != nullptr ? std::stoi(chosen) : 25; kills_left > 0;) {
    const Script script{slowly / slowness};
    // Lives grow longer, so that a slow machine gets to the end too.
    for (unsigned longest_micros = 60'000; kills_left > 0 && !script.has_finished(); longest_micros += 3000) {
      const auto process = script.start({fmt::format("-Dparallelism.default={}", 1 + (random() % 3))});
      std::this_thread::sleep_for(std::chrono::microseconds{random() % longest_micros} * slowness);
      process->signal(SIGKILL);
      const auto ending = process->wait();
      INFO(ending.errors);
      REQUIRE(ending.status <= 0);
      if (ending.status < 0) --kills_left;
    }
    if (!script.has_finished()) finish(script);
    check_output(script);
  }
}

TEST_CASE("a signal takes a last checkpoint, from which the next run resumes unless it is to be fresh") {
  const Script script{slowly};
  const auto process = script.start();
  wait_until_begun(script, *process);
  process->signal(GENERATE(SIGINT, SIGTERM));
  REQUIRE(process->wait().status == 0);
  SECTION("resumed") {
    CHECK_THAT(script.start()->wait().errors, Contains("resuming from"));
    check_output(script);
  }
  SECTION("fresh") {
    const auto ending = script.start({"--fresh"})->wait();
    CHECK(ending.status == 0);
    CHECK_THAT(ending.errors, !Contains("resuming from"));
  }
}

TEST_CASE("a disk that takes no more fails the job, and nothing is lost") {
  const Script script{slowly};
  const auto process =
      script.start({"-Drestart-strategy=fixed-delay", "-Drestart-strategy.fixed-delay.delay=1ms"});
  wait_until_begun(script, *process);
  process->limit_file_size(20'000);
  const auto ending = process->wait();
  CHECK(ending.status == 1);
  CHECK_THAT(ending.errors, Contains("File too large; restarting"));
  finish(script);
  check_output(script);
}

TEST_CASE("a job that outgrows the memory limit names its largest operator") {
  const auto ending = WeirProcess{{"run", "-Dweir.memory.limit=100MB", "-"}, R"(
      CREATE TABLE t (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000', 'number-of-rows' = '10000000');
      CREATE TABLE sink WITH ('connector' = 'blackhole') AS SELECT n, COUNT(*) AS c FROM t GROUP BY n)"}
                          .wait();
  CHECK(ending.status == 1);
  CHECK_THAT(ending.errors, Contains("limit of 100 MB") && Contains("GROUP BY"));
}

}  // namespace
}  // namespace weir::test
