#include <random>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using Hashes = RedisDatabase::Hashes;

std::string writing(std::string_view options, std::string_view columns, std::string_view key,
                    std::string_view query) {
  return fmt::format("CREATE TABLE r ({}, PRIMARY KEY ({}) NOT ENFORCED) WITH ({}); INSERT INTO r {};",
                     columns, key, options, query);
}

}  // namespace

TEST_CASE("an update overwrites a hash, and NULL removes its field", "[redis]") {
  RedisDatabase redis;
  const SqlSettings settings{{"weir.batch.max-rows", GENERATE("1", "100")}};
  const auto write = [&](std::string_view query) {
    return run_sql(writing(RedisDatabase::options() + ", 'key-prefix' = 'p:'",
                           "id INT, s STRING, d DECIMAL(4, 2)", "id", query),
                   settings);
  };
  write("VALUES (1, 'old', 1.5), (2, 'a\r\nb %s', 2), (1, '', 3)");
  CHECK(redis.hashes() ==
        Hashes{{"p:1", {{"s", ""}, {"d", "3.00"}}}, {"p:2", {{"s", "a\r\nb %s"}, {"d", "2.00"}}}});

  const SqlResult result =
      write("VALUES (1, CAST(NULL AS STRING), 4), (2, CAST(NULL AS STRING), CAST(NULL AS INT))");
  CHECK(redis.hashes() == Hashes{{"p:1", {{"d", "4.00"}}}});
  CHECK(result.was_told("Redis has no empty hashes"));
}

TEST_CASE("different keys never share a name", "[redis]") {
  RedisDatabase redis;
  run_sql(writing(RedisDatabase::options(), "a STRING, b STRING, n INT", "a, b",
                  R"(VALUES ('x:y', 'z', 1), ('x', 'y:z', 2), ('x\', 'y:z', 3))"));
  CHECK(redis.hashes() ==
        Hashes{{R"(x\:y:z)", {{"n", "1"}}}, {"x:y:z", {{"n", "2"}}}, {R"(x\\:y:z)", {{"n", "3"}}}});
}

TEST_CASE("a table that is all key keeps its key as fields", "[redis]") {
  RedisDatabase redis;
  run_sql(writing(RedisDatabase::options(), "t TIME, n INT", "t, n", "VALUES (TIME '10:30:00', 1)"));
  CHECK(redis.hashes() == Hashes{{"10:30:00:1", {{"t", "10:30:00"}, {"n", "1"}}}});
}

TEST_CASE("keys that were written after the last checkpoint are put back when a job resumes", "[redis]") {
  RedisDatabase redis;
  redis.call({"HSET", "2", "words", "from before"});
  const TemporaryFolder folder;
  const auto count_counts = [&](const std::string& words) {
    write_file(folder / "words.csv", words);
    return sql_error(
        fmt::format("CREATE TABLE w (word STRING, n INT) WITH ('connector' = 'filesystem', 'format' = 'csv', "
                    "'path' = '{}');",
                    folder / "words.csv") +
            writing(
                RedisDatabase::options() + ", 'sink.buffer-flush.max-rows' = '1'",
                "times BIGINT, words BIGINT", "times",
                "SELECT times, COUNT(*) FROM (SELECT SUM(n) AS times FROM w GROUP BY word) GROUP BY times"),
        {{"execution.checkpointing.dir", folder / "state"}});
  };

  // The bad row is far enough on that the first have reached Redis when it fails the job.
  std::string words = "a,1\na,1\n";
  for (int row = 0; row < 1'000'000; ++row) words += "b,1\n";
  REQUIRE_THAT(count_counts(words + "b,bad\n"), Contains("bad"));
  REQUIRE(redis.hashes().at("2").at("words") != "from before");

  CHECK(count_counts("a,1\n").empty());
  CHECK(redis.hashes() == Hashes{{"1", {{"words", "1"}}}, {"2", {{"words", "from before"}}}});
}

TEST_CASE("each command takes back what its query retracts", "[redis]") {
  RedisDatabase redis;
  const auto write = [&](std::string_view command, std::string_view columns, std::string_view values) {
    return sql_error(
        fmt::format(
            "CREATE TABLE r ({}) WITH ({}, 'command' = '{}', 'key-prefix' = '{}:', 'ttl' = '100', "
            "'sink.buffer-flush.max-rows' = '1'); INSERT INTO r SELECT {} FROM (SELECT w, COUNT(*) AS n "
            "FROM (VALUES ('a'), ('b'), ('a'), ('c'), ('b')) AS t (w) GROUP BY w) WHERE n = 1;",
            columns, RedisDatabase::options(), command, command, values),
        {{"weir.batch.max-rows", "1"}});
  };
  CHECK(write("set", "k STRING, v BIGINT", "w, n").empty());
  CHECK(redis.strings({"KEYS", "*"}) == Lines{"set:c"});
  CHECK(write("hset", "k STRING, f STRING, v BIGINT", "'k', w, n").empty());
  CHECK(redis.strings({"HGETALL", "hset:k"}) == Lines{"c", "1"});
  CHECK(write("zadd", "k STRING, score BIGINT, m STRING", "'k', n, w").empty());
  CHECK(redis.strings({"ZRANGE", "zadd:k", "0", "-1", "WITHSCORES"}) == Lines{"c", "1"});
  // The member stays while any row has it.
  CHECK(write("sadd", "k STRING, m BIGINT", "'k', n").empty());
  CHECK(redis.strings({"SMEMBERS", "sadd:k"}) == Lines{"1"});
  for (const std::string& name : redis.strings({"KEYS", "*"})) CHECK(redis.call({"TTL", name})->integer > 0);

  CHECK_THAT(write("hset", "k STRING, v BIGINT", "w, n"), Contains("HSET takes 3 columns"));
  CHECK_THAT(write("set", "k STRING, v BIGINT PRIMARY KEY NOT ENFORCED", "w, n"),
             Contains("can only be (k)"));
  CHECK_THAT(write("set", "k STRING, v BIGINT", "NULLIF(w, 'c'), n"), Contains("`k` is NULL"));
}

TEST_CASE("a Redis user logs in with a password", "[redis]") {
  RedisDatabase redis;
  redis.call({"ACL", "SETUSER", "writer", "on", ">secret", "~*", "+@all"});
  const auto error = [&](const std::string& password) {
    return sql_error(writing(RedisDatabase::options() +
                                 ", 'database' = '2', 'username' = 'writer', 'password' = '" + password + "'",
                             "k INT, v INT", "k", "VALUES (1, 2)"));
  };
  CHECK_THAT(error("guess"), Contains("WRONGPASS"));
  CHECK(error("secret").empty());
  redis.call({"SELECT", "2"});
  CHECK(redis.hashes() == Hashes{{"1", {{"v", "2"}}}});
}

TEST_CASE("a Redis user needs no rights but to keys and transactions", "[redis]") {
  RedisDatabase redis;
  redis.call({"ACL", "SETUSER", "least", "on", ">secret", "~*", "+@read", "+@write", "+@transaction"});
  const auto error = [&](const std::string& database) {
    const std::string login =
        ", 'username' = 'least', 'password' = 'secret', 'database' = '" + database + "'";
    return sql_error(writing(RedisDatabase::options() + login, "k INT, v INT", "k", "VALUES (1, 2)"));
  };
  CHECK_THAT(error("1"), Contains("NOPERM"));
  CHECK(redis.hashes().empty());
  CHECK(error("0").empty());
  CHECK(redis.hashes() == Hashes{{"1", {{"v", "2"}}}});
}

TEST_CASE("a Redis that has too many clients is worth another try", "[redis]") {
  RedisDatabase redis;
  redis.call({"CONFIG", "SET", "maxclients", "1"});
  const auto cause = cause_of_failure([] { redis_hashes(server_address("redis")); });
  redis.call({"CONFIG", "SET", "maxclients", "1000"});
  CHECK(cause == Error::Cause::environment);
}

TEST_CASE("a Redis that fills up during a transaction is worth another try", "[redis]") {
  RedisDatabase redis;
  redis::Connection writer{{}, HostPort::parse(server_address("redis")).value()};
  redis::Commands queued;
  queued.add({"MULTI"});
  queued.add({"SET", "k", "v"});
  writer.execute(queued);
  redis::Commands commit;
  commit.add({"EXEC"});
  redis.call({"CONFIG", "SET", "maxmemory", "1"});
  const auto cause = cause_of_failure([&] { writer.execute(commit); });
  redis.call({"CONFIG", "SET", "maxmemory", "0"});
  CHECK(cause == Error::Cause::environment);
}

TEST_CASE("a write that was given up on does not reach Redis later", "[redis]") {
  using namespace std::chrono_literals;
  RedisDatabase redis;
  const HostPort address = HostPort::parse(server_address("redis")).value();
  redis::Connection hog{{}, address};
  {
    redis::Connection writer{{.timeout = {200}}, address};
    redis::Commands script;
    script.add(
        {"EVAL", "local start = redis.call('TIME')[1] repeat until redis.call('TIME')[1] - start > 1", "0"});
    hog.send(script);
    std::this_thread::sleep_for(100ms);
    // More than the server's buffer takes, and less than ours.
    redis::Commands write;
    write.add({"HSET", "late", "v", std::string(500'000, 'x')});
    CHECK_THROWS_WITH(writer.execute(write), Contains("no answer in time"));
  }
  hog.await(1);
  std::this_thread::sleep_for(500ms);
  CHECK(redis.call({"EXISTS", "late"})->integer == 0);
}

TEST_CASE("what Redis cannot do is an error that names it", "[redis]") {
  RedisDatabase redis;
  const auto error = [](const std::string& options) {
    return sql_error(writing(options, "k INT, v INT", "k", "VALUES (1, 2)"));
  };
  redis.call({"SET", "1", "not a hash"});
  CHECK_THAT(error(RedisDatabase::options()), Contains("WRONGTYPE"));

  const ClosedPort port;
  CHECK_THAT(error(fmt::format("'connector' = 'redis', 'host' = '127.0.0.1', 'port' = '{}'", port.number())),
             Contains("cannot reach Redis at " + port.address()));
  CHECK_THAT(sql_error("CREATE TABLE r WITH (" + RedisDatabase::options() + ") AS SELECT 1 AS n;"),
             Contains("needs a primary key"));
}

TEST_CASE("100,000 events go from Kafka through a two-level GROUP BY into Redis", "[kafka][redis]") {
  constexpr int events = 100'000;
  constexpr int partitions = 4;
  std::mt19937 random{Catch::rngSeed()};
  std::vector<KafkaRecord> records;
  std::map<int, int> clicks_by_user;
  for (int event = 0; event < events; ++event) {
    const int user = std::uniform_int_distribution{1, 1000}(random);
    ++clicks_by_user[user];
    records.push_back({fmt::format(R"({{"user_id": {}, "page": "/{}"}})", user, event), event % partitions});
  }
  const KafkaTopic topic;
  topic.send(records);

  // Every user has passed through the groups 1, 2, 3..., which must have vanished by the end.
  std::map<int, int> users_by_clicks;
  for (const auto& [user, clicks] : clicks_by_user) ++users_by_clicks[clicks];
  REQUIRE_FALSE(users_by_clicks.contains(1));
  Hashes expected;
  for (const auto& [clicks, users] : users_by_clicks) {
    expected[fmt::format("clicks:{}", clicks)] = {{"users", std::to_string(users)}};
  }

  for (const std::string parallelism : {"1", "4"}) {
    CAPTURE(parallelism);
    RedisDatabase redis;
    const std::string source = fmt::format(R"(
        CREATE TABLE events (user_id INT, page STRING) WITH (
          'connector' = 'kafka', 'topic' = '{}', 'properties.bootstrap.servers' = '{}', 'format' = 'json',
          'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset');)",
                                           topic.name(), KafkaTopic::broker());
    run_sql(source + writing(RedisDatabase::options() +
                                 ", 'key-prefix' = 'clicks:', 'sink.buffer-flush.max-rows' = '100'",
                             "clicks BIGINT, users BIGINT", "clicks",
                             "SELECT clicks, COUNT(*) FROM (SELECT COUNT(*) AS clicks FROM events GROUP BY "
                             "user_id) GROUP BY clicks"),
            {{"parallelism.default", parallelism}});
    CHECK(redis.hashes() == expected);
  }
}

}  // namespace weir::test
