#include <algorithm>
#include <array>
#include <csignal>
#include <future>
#include <numeric>
#include <random>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/cli/weir_process.hpp"
#include "tests/connectors/database.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

using enum Database::Kind;
using namespace std::chrono_literals;

/// How many users have each number of clicks. Its keys come and go, so that a lost delete shows.
constexpr const char* histogram =
    "SELECT clicks, COUNT(*) FROM (SELECT COUNT(*) AS clicks FROM clicks GROUP BY user_id) GROUP BY clicks";

/// A job that reads Kafka, keeps the histogram in every kind of keyed sink, and copies its input exactly
/// once.
class FanOut {
public:
  /// `name` keeps its tables apart from those of another.
  FanOut(std::string name, bool stores_checkpoints) : name_{std::move(name)} {
    for (const auto kind : {mariadb, postgres})
      Database{kind}.create(name_, "clicks BIGINT PRIMARY KEY, users BIGINT");
    Database{mariadb}.create(name_ + "_ids", "id INT PRIMARY KEY", "(0), (1)");
    if (stores_checkpoints) {
      settings_ = {"-Dexecution.checkpointing.interval=100ms",
                   "-Dexecution.checkpointing.dir=" + folder_.path()};
    }
  }

  void feed(int count) {
    std::vector<KafkaRecord> records;
    for (; count > 0; --count, ++fed_)
      records.push_back({fmt::format("{},{}", fed_, random_() % 200), fed_ % 4});
    input_.send(records);
  }

  void start(int parallelism) {
    std::vector<std::string> arguments{"run", "-", fmt::format("-Dparallelism.default={}", parallelism)};
    arguments.insert(arguments.end(), settings_.begin(), settings_.end());
    weir_.emplace(arguments, script());
  }
  void kill() { weir_.reset(); }

  void await_output() const {
    CHECK(eventually([this] { return !Database{postgres}.rows("SELECT * FROM " + name_).empty(); }));
  }

  /// Waits for the job to catch up, stops it, and checks every sink.
  void finish() {
    const Lines expected =
        run_sql(source("latest-offset") + histogram + ';', {{"execution.runtime-mode", "batch"}}).table();
    const auto sinks = sink_readers();
    for (const auto& sink : sinks) eventually([&] { return sink.second() == expected; });
    weir_->signal(SIGTERM);
    const WeirProcess::Ending ending = weir_->wait();
    INFO(name_ << ": " << ending.errors);
    CHECK(ending.status == 0);
    for (const auto& [sink, read] : sinks) {
      INFO(sink);
      CHECK(read() == expected);
    }
    // Brokers mark a transaction's end a moment after they confirm it.
    std::vector<int> all(fed_);
    std::iota(all.begin(), all.end(), 0);
    CHECK(eventually([&] { return copied_numbers() == all; }));
  }

private:
  std::string source(const char* end) const {
    return fmt::format(
        "CREATE TABLE clicks (n INT, user_id INT, now AS PROCTIME()) WITH ({}, 'format' = 'csv', "
        "'scan.bounded.mode' = '{}');",
        input_.options(), end);
  }

  std::string upsert_options() const {
    return upserts_.options("upsert-kafka") + ", 'key.format' = 'csv', 'value.format' = 'csv'";
  }

  std::string script() const {
    const std::string prefix = fmt::format(", 'key-prefix' = '{}:'", name_);
    const std::array sinks = {Database{mariadb}.options(name_), Database{postgres}.options(name_),
                              RedisDatabase::options() + prefix, RedisCluster::options() + prefix,
                              upsert_options()};
    std::string tables = source("unbounded");
    std::string inserts;
    for (size_t i = 0; i < sinks.size(); ++i) {
      tables += fmt::format("CREATE TABLE s{} ({}) WITH ({});", i, columns, sinks.at(i));
      inserts += fmt::format("INSERT INTO s{} {};", i, histogram);
    }
    return fmt::format(
        "{} CREATE TABLE ids (id INT) WITH ({});"
        "CREATE TABLE copies (n INT) WITH ({}, 'format' = 'csv', 'sink.delivery-guarantee' = 'exactly-once', "
        "'sink.transactional-id-prefix' = 'copy');"
        "EXECUTE STATEMENT SET BEGIN {} INSERT INTO copies "
        "SELECT n FROM clicks c JOIN ids FOR SYSTEM_TIME AS OF c.now ON id = MOD(n, 2); END;",
        tables, Database{mariadb}.options(name_ + "_ids"), copies_.options(), inserts);
  }

  std::map<std::string, std::function<Lines()>> sink_readers() const {
    const auto in_database = [this](Database::Kind kind) {
      return Database{kind}.rows("SELECT CONCAT(clicks, ',', users) FROM " + name_);
    };
    const auto in_hashes = [this](const RedisHashes& hashes) {
      Lines rows;
      for (const auto& [key, fields] : hashes) {
        if (key.starts_with(name_)) rows.push_back(key.substr(name_.size() + 1) + ',' + fields.at("users"));
      }
      std::ranges::sort(rows);
      return rows;
    };
    return {{"MariaDB", [=] { return in_database(mariadb); }},
            {"PostgreSQL", [=] { return in_database(postgres); }},
            {"Redis", [=] { return in_hashes(redis_hashes(server_address("redis"))); }},
            {"Redis Cluster", [=] { return in_hashes(RedisCluster::hashes()); }},
            {"upsert-kafka", [this] {
               return run_sql(fmt::format("CREATE TABLE t ({}) WITH ({}); SELECT * FROM t;", columns,
                                          upsert_options()))
                   .table();
             }}};
  }

  std::vector<int> copied_numbers() const {
    std::vector<int> numbers;
    for (const KafkaRecord& record : copies_.records()) numbers.push_back(std::stoi(record.value.value()));
    std::ranges::sort(numbers);
    return numbers;
  }

  static constexpr const char* columns = "clicks BIGINT PRIMARY KEY NOT ENFORCED, users BIGINT";

  std::string name_;
  KafkaTopic input_;
  KafkaTopic upserts_;
  KafkaTopic copies_;
  TemporaryFolder folder_;
  std::vector<std::string> settings_;
  std::mt19937 random_{Catch::rngSeed()};
  int fed_ = 0;
  std::optional<WeirProcess> weir_;
};

bool sigpipe_is_fatal() {
  struct sigaction disposition{};
  sigaction(SIGPIPE, nullptr, &disposition);
  return disposition.sa_handler == SIG_DFL;
}

}  // namespace

TEST_CASE("every sink ends right, however often its job is killed", "[kafka][jdbc][redis][crash]") {
  const char* asked = std::getenv("WEIR_KILLS");
  const int kills = asked == nullptr ? 8 : std::stoi(asked);
  std::mt19937 random{Catch::rngSeed()};
  const RedisDatabase emptied;
  FanOut job{"killed", true};
  for (int round = 0; round < kills; ++round) {
    job.start(1 + (round % 2));
    // Some kills come while the sinks are being put back.
    for (auto steps = random() % 40; steps > 0; --steps) {
      job.feed(30);
      std::this_thread::sleep_for(20ms);
    }
    job.kill();
  }
  job.feed(10);
  job.start(1);
  job.finish();
}

TEST_CASE("a job rides out the restart of each server, with or without checkpoints",
          "[kafka][jdbc][redis][crash]") {
  const RedisDatabase emptied;
  std::array jobs = {FanOut{"plain", false}, FanOut{"checkpointed", true}};
  const auto feed = [&] {
    for (FanOut& job : jobs) job.feed(2000);
  };
  for (FanOut& job : jobs) {
    job.start(2);
    job.feed(10);
    job.await_output();
  }
  for (const std::string server : {"redis", "mariadb", "postgres", "kafka"}) {
    feed();
    {
      const ServerOutage outage{server};
      if (server != "kafka") feed();
      std::this_thread::sleep_for(server == "mariadb" ? 4s : 200ms);
    }
    feed();
  }
  for (FanOut& job : jobs) job.finish();
}

TEST_CASE("a server that dies raises no SIGPIPE, and no client changes what that signal does",
          "[jdbc][crash]") {
  const auto kind = GENERATE(mariadb, postgres);
  REQUIRE(sigpipe_is_fatal());
  Database{kind}.create("t", "n INT PRIMARY KEY");
  const auto count = [&] { return Database{kind}.rows("SELECT COUNT(*) FROM t").front(); };
  auto job = std::async(std::launch::async, [options = Database{kind}.options("t")] {
    return run_sql(fmt::format(
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10000', "
        "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '20000');"
        "CREATE TABLE t (n INT PRIMARY KEY NOT ENFORCED) WITH ({}); INSERT INTO t SELECT * FROM numbers;",
        options));
  });
  CHECK(eventually([&] { return count() != "0"; }));
  restart_server(kind == mariadb ? "mariadb" : "postgres");
  CHECK(job.get().was_told("trying again"));
  CHECK(count() == "20000");
  CHECK(sigpipe_is_fatal());
}

}  // namespace weir::test
