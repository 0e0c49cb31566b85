#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "core/wording.hpp"
#include "sinks/search/search.hpp"
#include "tests/clients/scripted_server.hpp"
#include "tests/connectors/servers.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/sql.hpp"
#include "weir/format.hpp"

// What needs no real server: the options, and answers that a real one cannot be made to give.
namespace weir::test {
namespace {

using Catch::Contains;

Answer items(const std::vector<int>& statuses) {
  const auto item = [](int status) { return fmt::format(R"({{"update":{{"status":{}}}}})", status); };
  return {200, fmt::format(R"({{"items":[{}]}})", weir::joined(statuses, ",", item))};
}

/// Flushes changes of the columns `k` and `v`.
void flush(
    const std::string& hosts, const std::string& changes, Options options = {}, std::vector<int> key = {0},
    const std::function<void()>& await_lease = [] {}) {
  options.set({"hosts", hosts});
  options.set({"index", "i"});
  const TableSpec table{.columns = {{"k", Type::string()}, {"v", Type::integer()}},
                        .primary_key = std::move(key),
                        .options = std::move(options),
                        .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())};
  const auto writer = opensearch_sink(table).write({}).make_writer(
      {.clock = system_clock(), .notify = [](const std::string&) {}});
  writer->use_lease(await_lease);
  writer->write(changelog(types_of(table.columns), changes));
  writer->on_pause();
}

std::string update(std::string_view k, int v) {
  return fmt::format(R"({{"update":{{"_index":"i","_id":"{0}"}}}}
{{"doc":{{"k":"{0}","v":{1}}},"upsert":{{"k":"{0}","v":{1}}}}}
)",
                     k, v);
}

std::string refusal(const std::string& columns, const std::string& options,
                    const std::string& query = "SELECT * FROM given") {
  return sql_error(fmt::format(
      "CREATE TABLE given ({0}) WITH ('connector' = 'datagen');"
      "CREATE TABLE t ({0}) WITH ('connector' = 'elasticsearch-7', {1}); EXPLAIN INSERT INTO t {2};",
      columns, options, query));
}

}  // namespace

TEST_CASE("a flush has the net change of each document, in requests of a bounded size") {
  const ScriptedServer server{{{403}, items({200, 404}), items({201})}};
  flush(server.url(), "+I a 1 | +I b 1 | -D a 1 | +I a 2 | -D b 1 | +I c 3",
        {{"sink.bulk-flush.max-actions", "2"}, {"connection.path-prefix", "x/y/"}});
  CHECK(server.requests() ==
        Lines{"/x/y/\n", "/x/y/_bulk\n" + update("a", 2) + R"({"delete":{"_index":"i","_id":"b"}})" + '\n',
              "/x/y/_bulk\n" + update("c", 3)});

  const ScriptedServer other{{{}, items({201}), items({201})}};
  flush(other.url(), "+I a 1 | +I b 2", {{"sink.bulk-flush.max-size", "10"}});
  CHECK(other.has_given_all());
}

TEST_CASE("what follows a rejected change of the same document is sent again after it") {
  const int status = GENERATE(409, 429, 503);
  const ScriptedServer server{{{}, items({status, 201, 201}), {429, "busy"}, items({200, 200})}};
  int leases = 0;
  flush(server.url(), "+I a 1 | +I b 1 | +U a 2", {{"json.encode.ignore-null-fields", "true"}}, {0},
        [&] { ++leases; });
  CHECK(server.requests().back() == "/_bulk\n" + update("a", 1) + update("a", 2));
  CHECK(server.has_given_all());
  CHECK(leases == 3);
}

TEST_CASE("of documents without ids, only the rejected ones are sent again") {
  const ScriptedServer server{{{}, items({429, 201}), items({201})}};
  flush(server.url(), "+I a 1 | +I b 2", {}, {});
  CHECK(server.requests().back() == R"(/_bulk
{"index":{"_index":"i"}}
{"k":"a","v":1}
)");
}

TEST_CASE("backing off ends as the options say") {
  const ScriptedServer twice{{{}, items({429}), items({429}), items({429})}};
  CHECK_THROWS_WITH(flush(twice.url(), "+I a 1", {{"sink.bulk-flush.backoff.max-retries", "2"}}),
                    Contains("refused the document 'a' of the index 'i' with status 429"));
  CHECK(twice.requests().size() == 4);
  const ScriptedServer slow{{{}, items({201, 429, 429}), items({201, 429}), items({201})}};
  flush(slow.url(), "+I a 1 | +I b 1 | +I c 1", {{"sink.bulk-flush.backoff.max-retries", "1"}});
  CHECK(slow.has_given_all());
  const ScriptedServer never{{{}, {429}, items({201})}};
  CHECK_THROWS_WITH(flush(never.url(), "+I a 1", {{"sink.bulk-flush.backoff.strategy", "disabled"}}),
                    Contains("status 429"));
}

TEST_CASE("an answer that does not acknowledge each document is an error") {
  const Answer answer = GENERATE(Answer{200, "<html>"}, Answer{200, "{}"}, Answer{200, R"({"items":[1]})"},
                                 Answer{200, R"({"items":[{}]})"}, items({}), items({201, 201}), items({404}),
                                 Answer{413}, Answer{301, "", "/elsewhere"});
  const ScriptedServer server{{{}, answer}};
  CHECK(cause_of_failure([&] { flush(server.url(), "+I a 1"); }) == Error::Cause::input);
}

TEST_CASE("a host that is down or failing is passed over") {
  const ClosedPort down;
  const ScriptedServer failing{{{}, {502, "Bad Gateway"}}};
  const ScriptedServer working{{items({201})}};
  flush(fmt::format("http://{}; {}; {}", down.address(), failing.url(), working.url()), "+I a 1",
        {{"sink.max-retries", "0"}});
  CHECK(working.has_given_all());
  CHECK_THROWS_WITH(flush(down.address(), "+I a 1"),
                    Contains("cannot reach OpenSearch at " + down.address()));
}

TEST_CASE("a timeout of 0 is none") {
  const ScriptedServer server{{{}, items({201})}};
  flush(server.url(), "+I a 1", {{"connection.timeout", "0"}, {"socket.timeout", "0"}});
  CHECK(server.has_given_all());
}

TEST_CASE("a table that cannot be written to a search index is refused") {
  const std::string columns = "k INT PRIMARY KEY NOT ENFORCED, d DOUBLE";
  const auto with_index = [&](const std::string& index) {
    return refusal(columns, fmt::format("'hosts' = 'http://h:9200', 'index' = '{}'", index));
  };
  CHECK(with_index("a-{k}").empty());
  CHECK_THAT(with_index(""), Contains("expected a name"));
  CHECK_THAT(with_index("a-{k"), Contains("lacks a `}`"));
  CHECK_THAT(with_index("{k}-{k}"), Contains("only one part"));
  CHECK_THAT(with_index("a-{key}"), Contains("no physical column 'key'"));
  CHECK_THAT(with_index("a-{d}"), Contains("`d` is DOUBLE"));
  CHECK_THAT(with_index("a-{k|yyyy}"), Contains("not a date or a time"));

  const std::string valid = "'hosts' = 'http://h:9200', 'index' = 'i'";
  const std::string counts = "SELECT k, SUM(d) FROM given GROUP BY k";
  CHECK_THAT(refusal("k INT, d DOUBLE", valid, counts), Contains("only accepts inserts"));
  CHECK_THAT(refusal(columns, "'hosts' = 'h', 'index' = '{now()|yyyy}'", counts),
             Contains("only accepts inserts"));
  CHECK_THAT(refusal("k BYTES PRIMARY KEY NOT ENFORCED", valid),
             Contains("cannot be part of a document's id"));
  CHECK_THAT(refusal(columns, valid + ", 'username' = 'u'"), Contains("needs a 'password'"));
  CHECK(refusal(columns, valid + ", 'sink.delivery-guarantee' = 'AT_LEAST_ONCE'").empty());
  CHECK_THAT(refusal(columns, valid + ", 'sink.delivery-guarantee' = 'exactly-once'"),
             Contains("no transactions"));
  CHECK_THAT(refusal(columns, valid + ", 'failure-handler' = 'ignore'"), Contains("dropped in silence"));
  CHECK_THAT(refusal(columns, "'index' = 'i', 'hosts' = 'a:1,b:1'"), Contains("expected addresses"));
  CHECK_THAT(refusal(columns, "'index' = 'i', 'hosts' = 'http://a;http://u:hunter2@b'"),
             Contains("use the options") && !Contains("hunter2"));
}

}  // namespace weir::test
