#include <algorithm>
#include <filesystem>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sql/session/restart_strategy.hpp"
#include "tests/sql/interruption.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

/// A table of six sales, two tables to write, and a folder for checkpoints.
class Shop {
public:
  Shop() {
    write_file(folder_ / "sales.csv", "oslo,1,10\nlima,2,20\noslo,3,30\nlima,4,40\noslo,5,50\nrome,6,60\n");
  }

  std::string path(std::string_view name) const { return folder_ / name; }
  SqlSettings settings() const { return {{"execution.checkpointing.dir", "file://" + path("state")}}; }

  SqlResult start(const std::string& statements) const { return run(statements, halfway); }
  SqlResult run(const std::string& statements, const Cut& cut = {}) const {
    return run_in_rows(table("sales", "sales.csv", "city STRING, n INT, price INT") +
                           table("first", "first", "n INT") + table("second", "second", "n INT") + statements,
                       settings(), folder_.path(), cut);
  }
  Lines rows_of(const std::string& name) const {
    return run_sql(table(name, name, "n INT") + "SELECT * FROM `" + name + "`").table();
  }

  /// With their contents.
  std::map<std::string, std::string> stored_files() const {
    std::map<std::string, std::string> files;
    for (const auto& file : fs::directory_iterator{path("state")})
      files[file.path().filename()] = read_file(file.path());
    return files;
  }

private:
  std::string table(std::string_view name, std::string_view file, std::string_view columns) const {
    return fmt::format(
        "CREATE TABLE `{}` ({}) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{}');", name,
        columns, path(file));
  }

  TemporaryFolder folder_;
};

const std::string totals = "SELECT city, SUM(n) FROM sales GROUP BY city";
const std::string copy = "INSERT INTO `first` SELECT n FROM sales;";
const Lines one_to_six{"1", "2", "3", "4", "5", "6"};

TEST_CASE("a script resumes, says from where, and starts anew once it has finished") {
  const Shop shop;
  CHECK(shop.start(totals).table() == Lines{"lima,2", "oslo,4"});
  const SqlResult rest = shop.run(totals);
  CHECK(rest.was_told("resuming from the checkpoint `" + shop.path("state/job-1.2.checkpoint")));
  CHECK(rest.changes == Lines{"-U,lima,2", "+U,lima,6", "-U,oslo,4", "+U,oslo,9", "+I,rome,6"});
  CHECK(shop.stored_files().size() == 1);
  CHECK(shop.run(totals).table() == Lines{"lima,6", "oslo,9", "rome,6"});
}

TEST_CASE("a job goes on by the earlier plan that wrote its checkpoint") {
  const std::string script = GENERATE(
      "SELECT city, COUNT(*) FROM (SELECT city, UUID() AS id "
      "FROM (SELECT city, SUM(n) AS total FROM sales GROUP BY city) WHERE total > 0) "
      "GROUP BY city, id IS NULL",
      "CREATE TABLE best (city STRING, n INT, PRIMARY KEY (city, n) NOT ENFORCED) "
      "WITH ('connector' = 'blackhole');"
      "INSERT INTO best SELECT city, n FROM "
      "(SELECT *, ROW_NUMBER() OVER (PARTITION BY city ORDER BY n DESC) AS place FROM sales) WHERE place = 1",
      "CREATE VIEW timed AS SELECT *, PROCTIME() AS pt FROM sales;"
      "SELECT city, n FROM (SELECT *, "
      "ROW_NUMBER() OVER (PARTITION BY window_start, window_end, city ORDER BY pt) AS place "
      "FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(pt), INTERVAL '1' DAY))) WHERE place = 1");
  const bool is_earlier = GENERATE(false, true);
  CAPTURE(script, is_earlier);
  const Shop shop;
  shop.start((is_earlier ? "SET 'weir.plan.version' = '1';" : "") + script);
  const SqlResult rest = shop.run(script);
  CHECK(rest.was_told("resuming from the checkpoint"));
  CHECK(rest.was_told("the plan of version 1") == is_earlier);
}

TEST_CASE("statements that had finished are not redone") {
  const Shop shop;
  const std::string script = "INSERT INTO `second` VALUES (7);" + copy;
  shop.start(script);
  CHECK(shop.rows_of("first") == Lines{"1", "2", "3"});
  CHECK_THROWS_WITH(shop.run(copy), Contains("another statement has finished"));
  CHECK(shop.run(script).was_told("finished in an earlier run"));
  CHECK(shop.rows_of("first") == one_to_six);
  CHECK(shop.rows_of("second") == Lines{"7"});
}

TEST_CASE("the checkpoint of a statement that is taken out of the script is kept") {
  const Shop shop;
  const std::string seed = "INSERT INTO `second` VALUES (7);";
  shop.start(seed + copy);
  CHECK_THROWS_WITH(shop.run(seed), Contains("no longer in the script"));
  shop.run(seed + copy);
  CHECK(shop.rows_of("first") == one_to_six);
}

Connector sink_connector(std::string name, const Sink& sink) {
  return {.name = std::move(name), .sink = [sink](const TableSpec&) {
            return TableSink{.write = [sink](const WriteRequest&) { return Sink{sink}; }};
          }};
}

/// Stops the session while it prepares the rows that it has got.
Connector stopping_sink(Session& session) {
  struct Writer final : SinkWriter {
    explicit Writer(Session& running) : session{&running} {}
    void write(const Batch& /*batch*/) override { has_rows = true; }
    std::string prepare() override {
      if (has_rows) session->stop();
      return {};
    }
    Session* session;
    bool has_rows = false;
  };
  return sink_connector("stopping",
                        {[&session](const TaskContext&) { return std::make_unique<Writer>(session); }});
}

TEST_CASE("a batch job that is stopped between its last row and its commit has not finished") {
  const Shop shop;
  const auto run = [&] {
    return run_sql(
        "SET 'execution.runtime-mode' = 'batch';"
        "CREATE TABLE t (n INT) WITH ('connector' = 'stopping'); INSERT INTO t VALUES (1)",
        shop.settings(), {}, [](Session& session) { session.add_connector(stopping_sink(session)); });
  };
  run();
  CHECK(run().was_told("resuming"));
}

TEST_CASE("a batch job and an overwrite commit nothing midway, and start over") {
  const Shop shop;
  const std::string script = GENERATE("SET 'execution.runtime-mode' = 'batch';" + copy,
                                      "SET 'execution.runtime-mode' = 'batch';"
                                      "INSERT OVERWRITE `first` SELECT n FROM sales");
  shop.start(script);
  CHECK(shop.rows_of("first").empty());
  shop.run(script);
  CHECK(shop.rows_of("first") == one_to_six);
}

TEST_CASE("filters, expressions and sinks of append-only streams may change") {
  const Shop shop;
  SECTION("before state") {
    shop.start(totals);
    CHECK(
        shop.run("SELECT city AS town, SUM(n) AS total FROM sales WHERE price > 45 GROUP BY city").changes ==
        Lines{"-U,oslo,4", "+U,oslo,9", "+I,rome,6"});
  }
  SECTION("after state") {
    shop.start("SELECT city FROM (SELECT DISTINCT city FROM sales)");
    CHECK(shop.run("SELECT UPPER(city) FROM (SELECT DISTINCT city FROM sales)").changes == Lines{"+I,ROME"});
  }
  SECTION("of the pairs of an inner join") {
    const std::string pairs =
        "SELECT a.n, b.n FROM sales a JOIN sales b ON a.city = b.city WHERE a.n - b.n > ";
    shop.start(pairs + "0");
    CHECK(shop.run(pairs + "2").changes == Lines{"+I,5,1"});
  }
  SECTION("a sink that reads other columns") {
    const std::string distinct = "INSERT INTO `first` SELECT DISTINCT MOD(n, 4) FROM sales;";
    shop.start(distinct);
    shop.run("EXECUTE STATEMENT SET BEGIN INSERT INTO `second` SELECT price FROM sales;" + distinct + "END");
    CHECK(shop.rows_of("first") == Lines{"0", "1", "2", "3"});
    CHECK(shop.rows_of("second") == Lines{"40", "50", "60"});
  }
}

TEST_CASE("states that differ only in their filters are not swapped") {
  const Shop shop;
  const std::string odd = "INSERT INTO `first` SELECT DISTINCT MOD(n, 2) FROM sales WHERE city = 'oslo';";
  const std::string even = "INSERT INTO `second` SELECT DISTINCT MOD(n, 2) FROM sales WHERE city = 'lima';";
  shop.start("EXECUTE STATEMENT SET BEGIN " + odd + even + "END");
  shop.run("EXECUTE STATEMENT SET BEGIN " + even + odd + "END");
  CHECK(shop.rows_of("first") == Lines{"1"});
  CHECK(shop.rows_of("second") == Lines{"0"});
}

TEST_CASE("an edit that changes what state means is refused, and nothing is touched") {
  const auto [edited, culprit] = GENERATE(table<std::string, std::string>({
      {"SELECT city, SUM(price) FROM sales GROUP BY city", "GROUP BY"},
      {"SELECT UPPER(city), SUM(n) FROM sales GROUP BY UPPER(city)", "GROUP BY"},
      {"SELECT city, MAX(n) FROM sales GROUP BY city", "GROUP BY"},
      {"SELECT city, SUM(n) FROM sales GROUP BY city HAVING SUM(n) > 3", "the result"},
      {"SELECT city, SUM(n) + 1 FROM sales GROUP BY city", "the result"},
      {"SELECT city FROM sales", "GROUP BY"},
  }));
  const Shop shop;
  shop.start(totals);
  const auto before = shop.stored_files();
  CHECK_THROWS_WITH(shop.run(edited), Contains("cannot resume") && Contains(culprit));
  CHECK(shop.stored_files() == before);
}

TEST_CASE("state of the same layout is refused by another function or order") {
  const auto [query, before, after] = GENERATE(table<std::string, std::string, std::string>({
      {"SELECT city, {}(n) FROM sales GROUP BY city", "MIN", "MAX"},
      {"SELECT city, {}(n) FROM sales GROUP BY city", "FIRST_VALUE", "LAST_VALUE"},
      {"SELECT * FROM (SELECT n, ROW_NUMBER() OVER (ORDER BY n {}) AS r FROM sales) WHERE r <= 2", "ASC",
       "DESC"},
  }));
  const Shop shop;
  shop.start(fmt::format(fmt::runtime(query), before));
  CHECK_THROWS_WITH(shop.run(fmt::format(fmt::runtime(query), after)), Contains("no stored state fits"));
}

TEST_CASE("another time zone is refused only by state that depends on it") {
  const auto in_zone = [](std::string_view zone, std::string_view key) {
    return fmt::format("SET 'table.local-time-zone' = '{}'; SELECT SUM(n) FROM sales GROUP BY {}", zone, key);
  };
  const Shop shop;
  SECTION("refused") {
    const std::string key = GENERATE("HOUR(TO_TIMESTAMP_LTZ(n, 0))", "FROM_UNIXTIME(n)");
    shop.start(in_zone("UTC", key));
    CHECK_THROWS_WITH(shop.run(in_zone("Asia/Tokyo", key)), Contains("no stored state fits"));
  }
  SECTION("resumed") {
    shop.start(in_zone("UTC", "city"));
    CHECK(shop.run(in_zone("Asia/Tokyo", "city")).was_told("resuming"));
  }
}

TEST_CASE("a computed event time is known by its expression") {
  const Shop shop;
  const auto windows = [&](std::string_view seconds, int delay) {
    return fmt::format(
        "CREATE TABLE timed (city STRING, n INT, price INT, ts AS TO_TIMESTAMP_LTZ({}, 0),"
        "  WATERMARK FOR ts AS ts - INTERVAL '{}' SECOND)"
        "  WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{}');"
        "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' HOUR))"
        "  GROUP BY window_start, window_end",
        seconds, delay, shop.path("sales.csv"));
  };
  shop.start(windows("n", 1));
  CHECK_THROWS_WITH(shop.run(windows("price", 1)), Contains("no stored state fits"));
  CHECK(shop.run(windows("n", 2)).changes == Lines{"+I,6"});
}

TEST_CASE("a field that was not stored cannot be read after an edit") {
  const Shop shop;
  write_file(shop.path("people.json"), R"({"id":1,"p":{"x":1,"y":2}})");
  const auto pairs = [&](std::string_view field) {
    return fmt::format(
        "CREATE TABLE people (id INT, p ROW<x INT, y INT>) WITH ('connector' = 'filesystem', 'format' = "
        "'json', "
        "'path' = '{}'); SELECT a.p.{} FROM people a JOIN people b ON a.id = b.id",
        shop.path("people.json"), field);
  };
  shop.start(pairs("x"));
  CHECK_THROWS_WITH(shop.run(pairs("y")), Contains("no stored state fits JOIN"));
}

TEST_CASE("a damaged checkpoint gives way to an older one, unless it has committed output") {
  const Shop shop;
  const std::string newest = shop.path("state/job-1.2.checkpoint");
  SECTION("nothing committed") {
    shop.start(totals);
    fs::resize_file(newest, fs::file_size(newest) - 1);
    const SqlResult result = shop.run(totals);
    CHECK(result.was_told("is damaged"));
    CHECK(result.table() == Lines{"lima,6", "oslo,9", "rome,6"});
  }
  SECTION("files committed") {
    shop.start(copy);
    GENERATE(true, false) ? fs::resize_file(newest, 100) : static_cast<void>(fs::remove(newest));
    CHECK_THROWS_WITH(shop.run(copy), Contains("would repeat committed output"));
    CHECK(shop.rows_of("first") == Lines{"1", "2", "3"});
  }
}

TEST_CASE("two live runs cannot share a folder") {
  const Shop shop;
  const auto lock = open_checkpoint_folder(shop.path("state"));
  CHECK_THROWS_WITH(shop.run(totals), Contains("another run is using"));
}

/// Fails once for each of `failures`, at the 50th row that a writer gets.
Connector failing_sink(std::vector<Error::Cause>& failures) {
  struct Writer final : SinkWriter {
    explicit Writer(std::vector<Error::Cause>& left) : failures{&left} {}
    void write(const Batch& batch) override {
      rows += batch.size();
      if (failures->empty() || rows < 50) return;
      const Error::Cause cause = failures->back();
      failures->pop_back();
      throw Error{"the server is gone", cause};
    }
    std::vector<Error::Cause>* failures;
    size_t rows = 0;
  };
  return sink_connector("failing",
                        {[&failures](const TaskContext&) { return std::make_unique<Writer>(failures); }});
}

TEST_CASE("a job restarts when its environment fails, and loses nothing") {
  const Shop shop;
  SqlSettings settings = shop.settings();
  settings.merge(SqlSettings{{"execution.checkpointing.interval", "5 ms"},
                             {"restart-strategy", "fixed-delay"},
                             {"restart-strategy.fixed-delay.attempts", "2"},
                             {"restart-strategy.fixed-delay.delay", "1 ms"}});
  std::vector<Error::Cause> failures;
  const auto run = [&] {
    return run_sql(fmt::format(R"(
        CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '2000',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '200');
        CREATE TABLE server (n INT) WITH ('connector' = 'failing');
        CREATE TABLE files (n INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{}');
        EXECUTE STATEMENT SET BEGIN
          INSERT INTO server SELECT n FROM numbers; INSERT INTO files SELECT n FROM numbers;
        END)",
                               shop.path("first")),
                   settings, {}, [&](Session& session) { session.add_connector(failing_sink(failures)); });
  };

  SECTION("within its attempts") {
    failures.assign(2, Error::Cause::environment);
    CHECK(run().was_told("the server is gone; restarting in 1 ms"));
    const Lines rows = shop.rows_of("first");
    CHECK(rows.size() == 200);
    CHECK(std::ranges::adjacent_find(rows) == rows.end());
  }
  SECTION("and no further") {
    settings["execution.checkpointing.interval"] = "1 h";
    failures.assign(3, Error::Cause::environment);
    CHECK_THROWS_WITH(run(), "the server is gone");
    CHECK(failures.empty());
  }
  SECTION("a data error is never retried") {
    failures.assign(1, Error::Cause::input);
    CHECK_THROWS_WITH(run(), "the server is gone");
  }
}

TEST_CASE("restarts wait as their strategy says") {
  const auto waits = [](const Options& options, std::initializer_list<Millis> failures) {
    auto strategy = read_options<session::RestartStrategy>(options);
    std::vector<Millis> all;
    for (const Millis time : failures) all.push_back(strategy.after_failure(time).value_or(-1));
    return all;
  };
  CHECK(waits({{"restart-strategy.exponential-delay.max-backoff", "2 s"}}, {1, 2, 3, 4'000'000}) ==
        std::vector<Millis>{1000, 1500, 2000, 1000});
  CHECK(waits({{"restart-strategy.type", "failure-rate"}}, {0, 70'000, 80'000}) ==
        std::vector<Millis>{1000, 1000, -1});
  CHECK(waits({{"restart-strategy", "none"}}, {0}) == std::vector<Millis>{-1});
}

TEST_CASE("a checkpoint can be asked for") {
  const Shop shop;
  Session* running = nullptr;
  const auto ask_until_stored = [&](const SqlResult&) {
    running->checkpoint();
    return fs::exists(shop.path("state/job-1.2.checkpoint")) ||
           !fs::exists(shop.path("state/job-1.1.checkpoint"));
  };
  SqlSettings settings = shop.settings();
  settings["execution.checkpointing.interval"] = "1 d";
  run_sql("CREATE TABLE t (n INT) WITH ('connector' = 'datagen'); SELECT * FROM t", settings,
          ask_until_stored, [&](Session& session) { running = &session; });
  CHECK_FALSE(fs::exists(shop.path("state/job-1.1.checkpoint")));
}

}  // namespace
}  // namespace weir::test
