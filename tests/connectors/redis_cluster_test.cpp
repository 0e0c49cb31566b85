#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/redis/cluster.hpp"
#include "sinks/redis.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/server_control.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

RedisHashes starting_with(const std::string& prefix) {
  RedisHashes hashes = RedisCluster::hashes();
  std::erase_if(hashes, [&](const auto& entry) { return !entry.first.starts_with(prefix); });
  return hashes;
}

/// A node that has just restarted names the TLS port of each other node, until it hears from that one.
bool every_master_answers() {
  try {
    RedisCluster::hashes();
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// One writer, which keeps its connections from flush to flush. A row takes it two commands, in a
/// transaction.
class Writer {
public:
  Writer(const std::string& prefix, const HostPort& seed) {
    const TableSpec table{.columns = {{"k", Type::string()}, {"v", Type::bigint()}},
                          .primary_key = {0},
                          .options = {{"redis-mode", "cluster"},
                                      {"cluster-nodes", seed.to_string()},
                                      {"key-prefix", prefix},
                                      {"ttl", "1000"}}};
    writer_ = redis_sink(table)
                  .write({.changes = ChangeSet::upserts()})
                  .make_writer({.notify = [this](const std::string&) { ++retries; }});
    writer_->use_checkpoints({.log_undo = [this](std::string_view record) { undo_ = record; }});
  }

  void write(std::string_view changes) const {
    writer_->write(changelog({Type::string(), Type::bigint()}, changes));
    writer_->prepare();
  }
  void undo() const { writer_->undo(undo_); }

  int retries = 0;

private:
  std::unique_ptr<SinkWriter> writer_;
  std::string undo_;
};

std::string text_from(const HostPort& node, std::initializer_list<std::string_view> words) {
  return std::string{redis::text_of(*redis_call(node, words))};
}

HostPort master_other_than(const HostPort& node) {
  const HostPort first = RedisCluster::owner_of(0);
  return first == node ? RedisCluster::owner_of(16'383) : first;
}

}  // namespace

TEST_CASE("a key has the slot that Redis gives it", "[redis][cluster]") {
  for (const std::string_view key : {"", "a", "{a}b", "x{}{a}", "{{a}}", "a{b", "}{a}", "\xFF\x80"}) {
    CHECK(redis::slot_of(key) ==
          static_cast<size_t>(redis_call(RedisCluster::owner_of(0), {"CLUSTER", "KEYSLOT", key})->integer));
  }
}

TEST_CASE("rows are spread over a cluster, and looked up there", "[redis][cluster]") {
  const std::string script = fmt::format(
      "CREATE TABLE numbers (n INT, now AS PROCTIME()) WITH ('connector' = 'datagen', 'fields.n.kind' = "
      "'sequence', "
      "'fields.n.start' = '1', 'fields.n.end' = '1000');"
      "CREATE TABLE r (k INT PRIMARY KEY NOT ENFORCED, v INT, w INT) WITH ({}, 'key-prefix' = 'spread:');"
      "INSERT INTO r SELECT n, 2 * n, NULLIF(MOD(n, 2), 0) FROM numbers;"
      "SELECT COUNT(w), SUM(v - 2 * n) FROM numbers JOIN r FOR SYSTEM_TIME AS OF numbers.now ON k = n;",
      RedisCluster::options());
  CHECK(run_sql(script).table() == Lines{"500,0"});
  CHECK(starting_with("spread:").size() == 1000);
  CHECK_THAT(sql_error(replaced(script, "'cluster'", "'single'")),
             Contains("MOVED") && Contains("'redis-mode' = 'cluster'"));
}

TEST_CASE("a writer follows a slot while it moves, and after", "[redis][cluster]") {
  const size_t slot = redis::slot_of("{move}");
  const std::string slot_text = std::to_string(slot);
  const HostPort from = RedisCluster::owner_of(slot);
  const HostPort to = master_other_than(from);
  const std::string to_id = text_from(to, {"CLUSTER", "MYID"});
  Writer writer{"{move}", from};
  writer.write("+I stays 1");

  redis_call(to, {"CLUSTER", "SETSLOT", slot_text, "IMPORTING", text_from(from, {"CLUSTER", "MYID"})});
  redis_call(from, {"CLUSTER", "SETSLOT", slot_text, "MIGRATING", to_id});
  writer.write("+U stays 2 | +I asked 1");
  const auto keys_on = [&](const HostPort& node) {
    return redis_call(node, {"CLUSTER", "COUNTKEYSINSLOT", slot_text})->integer;
  };
  CHECK(keys_on(from) == 1);
  CHECK(keys_on(to) == 1);

  writer.write("-D stays 2");
  for (const HostPort& node : {to, from}) redis_call(node, {"CLUSTER", "SETSLOT", slot_text, "NODE", to_id});
  writer.write("+U asked 2 | +I moved 1");
  CHECK(starting_with("{move}") == RedisHashes{{"{move}asked", {{"v", "2"}}}, {"{move}moved", {{"v", "1"}}}});
  writer.undo();
  CHECK(starting_with("{move}") == RedisHashes{{"{move}asked", {{"v", "1"}}}});
  CHECK(writer.retries == 0);
}

TEST_CASE("a writer outlives a failover, even of the one node that it was told of", "[redis][cluster]") {
  const size_t slot = redis::slot_of("{over}");
  const HostPort master = RedisCluster::owner_of(slot);
  Writer writer{"{over}", master};
  writer.write("+I a 1 | +I b 1");
  // Redis replicates after it answers, and a failover loses what the replica lacks.
  redis::Commands mark;
  mark.add({"DEL", "{over}b"});
  mark.add({"WAIT", "1", "4000"});
  REQUIRE(redis::Connection{{}, master}.execute(mark).back()->integer == 1);
  {
    const ServerOutage outage{fmt::format("redis_cluster/{}", master.port)};
    writer.write("+I c 1");
  }
  CHECK(writer.retries > 0);
  CHECK(eventually([&] {
    return text_from(master, {"INFO", "replication"}).find("link_status:up") != std::string::npos;
  }));
  CHECK(eventually(every_master_answers));
  CHECK(starting_with("{over}") == RedisHashes{{"{over}a", {{"v", "1"}}}, {"{over}c", {{"v", "1"}}}});
}

}  // namespace weir::test
