#include <csignal>
#include <random>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sinks/search/search.hpp"
#include "tests/cli/weir_process.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/search/cluster.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/server_control.hpp"
#include "weir/format.hpp"

namespace weir::test {
namespace {

std::string numbers_up_to(int last) {
  return fmt::format(
      "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10000000', "
      "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{}');",
      last);
}

void limit_requests(const std::string& limit) {
  ask_search("PUT", "_cluster/settings",
             fmt::format(R"({{"transient":{{"network.breaker.inflight_requests.limit":{}}}}})", limit));
}

/// A job that counts how many numbers have come how often. Its keys come and go, in two indexes.
class Frequencies {
public:
  void feed() {
    std::string lines;
    for (int i = 0; i < 3000; ++i) lines += std::to_string(random_() % (1 + (random_() % 200))) + '\n';
    write_file(folder_ / "input/.next", lines);
    const std::string name = folder_ / fmt::format("input/{}", files_++);
    REQUIRE(std::rename((folder_ / "input/.next").c_str(), name.c_str()) == 0);
  }

  WeirProcess start(int parallelism) const {
    return WeirProcess{{"run", "-", "-Dexecution.checkpointing.interval=100ms", "-Dweir.batch.max-rows=100",
                        "-Dexecution.checkpointing.dir=" + folder_ / "checkpoints",
                        "-Dparallelism.default=" + std::to_string(parallelism)},
                       counts(", 'source.monitor-interval' = '10ms'") +
                           indexes_.ddl("k BIGINT PRIMARY KEY NOT ENFORCED, odd BIGINT, v BIGINT", "{odd}") +
                           "INSERT INTO t SELECT * FROM counts;"};
  }

  void await_batch_answer() const {
    const std::string query = "SELECT odd, k, v FROM counts;";
    Lines answer = run_sql(counts("") + query, {{"execution.runtime-mode", "batch"}}).table();
    for (std::string& row : answer) {
      const size_t comma = row.rfind(',');
      row = fmt::format(R"({0}/{1} {{"k":{1},"odd":{0},"v":{2}}})", row.front(), row.substr(2, comma - 2),
                        row.substr(comma + 1));
    }
    std::ranges::sort(answer);
    Lines documents;
    eventually([&] { return (documents = indexes_.documents()) == answer; });
    REQUIRE(documents == answer);
  }

private:
  std::string counts(const std::string& options) const {
    return fmt::format(
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'filesystem', 'path' = '{}', 'format' = 'csv'{});"
        "CREATE VIEW counts AS SELECT k, MOD(k, 2) AS odd, COUNT(*) AS v FROM "
        "(SELECT COUNT(*) AS k FROM numbers GROUP BY n) GROUP BY k;",
        folder_ / "input", options);
  }

  Indexes indexes_;
  TemporaryFolder folder_;
  std::mt19937 random_{Catch::rngSeed()};
  int files_ = 0;
};

}  // namespace

TEST_CASE("documents that a full queue rejects are sent again, once each and in order", "[.server]") {
  const Indexes indexes;
  ask_search("PUT", indexes.prefix() + "i", R"({"settings":{"number_of_shards":16}})");
  Lines expected;
  SqlResult result;
  SECTION("with ids") {
    // These are not netted, so each request has five changes of each document.
    result = run_sql(numbers_up_to(3000) +
                     indexes.ddl("k INT PRIMARY KEY NOT ENFORCED, n INT", "i",
                                 ", 'json.encode.ignore-null-fields' = 'true'") +
                     "INSERT INTO t SELECT MOD(n, 200), n FROM numbers;");
    for (int n = 2801; n <= 3000; ++n)
      expected.push_back(fmt::format(R"(i/{0} {{"k":{0},"n":{1}}})", n % 200, n));
    std::ranges::sort(expected);
    CHECK(indexes.documents() == expected);
  }
  SECTION("without") {
    result = run_sql(numbers_up_to(3000) + indexes.ddl("n INT") + "INSERT INTO t SELECT * FROM numbers;");
    Lines sources = indexes.documents();
    for (std::string& line : sources) line.erase(0, line.find('{'));
    for (int n = 1; n <= 3000; ++n) expected.push_back(fmt::format(R"({{"n":{}}})", n));
    std::ranges::sort(sources);
    std::ranges::sort(expected);
    CHECK(sources == expected);
  }
  CHECK(result.was_told("with status 429"));
  CHECK(result.was_told("rejected_execution_exception"));
}

TEST_CASE("a request that is rejected whole is sent again", "[.server]") {
  const Indexes indexes;
  limit_requests(R"("1kb")");
  const SqlResult result =
      run_sql(numbers_up_to(500) + indexes.ddl("n INT") + "INSERT INTO t SELECT * FROM numbers;", {},
              [](const SqlResult& so_far) {
                if (so_far.was_told("answered a bulk request with status 429")) limit_requests("null");
                return false;
              });
  CHECK(result.was_told("circuit_breaking_exception"));
  CHECK(indexes.documents().size() == 500);
}

TEST_CASE("a writer can undo what it did to documents", "[.server]") {
  const Indexes indexes;
  ask_search("PUT", indexes.prefix() + "x/_doc/a", "{\n\"other\": 1.50, \"none\": {}\n}");
  ask_search("PUT", indexes.prefix() + "x/_doc/b", R"({"old":true})");
  const Lines before = indexes.documents();
  const TableSpec table{
      .columns = {{"k", Type::string()}, {"place", Type::string()}},
      .primary_key = {0},
      .options = {{"hosts", server_address(search_server())}, {"index", indexes.prefix() + "{place}"}},
      .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())};
  const auto writer =
      opensearch_sink(table).write({.changes = ChangeSet::upserts()}).make_writer({.clock = system_clock()});
  Lines log;
  writer->use_checkpoints({.log_undo = [&](std::string_view record) { log.emplace(log.begin(), record); }});
  for (const char* changes : {"-D a x | +U b x | +I c x", "+U c y | +I a x"}) {
    writer->write(changelog(types_of(table.columns), changes));
    writer->on_pause();
  }
  CHECK(indexes.names() == Lines{"x/a", "x/b", "x/c", "y/c"});
  // What is put back has been through the pipeline already. This one does not exist, so it fails all it gets.
  ask_search("PUT", indexes.prefix() + "x/_settings", R"({"index.default_pipeline":"absent"})");
  for (const std::string& record : log) writer->undo(record);
  CHECK(indexes.documents() == before);
}

TEST_CASE("a job that is killed as it writes to an index ends equal to the batch answer", "[.server]") {
  const char* kills = std::getenv("WEIR_KILLS");
  std::mt19937 random{Catch::rngSeed()};
  Frequencies job;
  for (int round = 0; round < (kills != nullptr ? std::stoi(kills) : 20); ++round) {
    job.feed();
    WeirProcess weir = job.start(1 + (round % 2));
    std::this_thread::sleep_for(std::chrono::milliseconds{30 + (random() % 500)});
    weir.signal(SIGKILL);
    const WeirProcess::Ending ending = weir.wait();
    INFO(ending.errors);
    REQUIRE(ending.status == -1);
  }
  const WeirProcess weir = job.start(1);
  job.feed();
  job.await_batch_answer();
}

TEST_CASE("a job outlasts a restart of the search server", "[.server]") {
  Frequencies job;
  job.feed();
  WeirProcess weir = job.start(2);
  job.await_batch_answer();
  {
    const ServerOutage outage{search_server()};
    job.feed();
  }
  ask_search("GET", "_cluster/health?wait_for_status=yellow");
  job.await_batch_answer();
  weir.signal(SIGTERM);
  const WeirProcess::Ending ending = weir.wait();
  CHECK_THAT(ending.errors, Catch::Contains("trying again"));
  CHECK(ending.status == 0);
}

}  // namespace weir::test
