#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "tests/support/files.hpp"
#include "weir/functions.hpp"
#include "weir/row_connectors.hpp"
#include "weir/weir.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
constexpr auto insert = ChangeKind::insert;
constexpr auto update_before = ChangeKind::update_before;
constexpr auto update_after = ChangeKind::update_after;
constexpr auto remove = ChangeKind::remove;

struct Sale {
  std::string city;
  int64_t amount = 0;

  friend bool operator==(const Sale&, const Sale&) = default;
};

using Sales = std::vector<Change<Sale>>;
using Totals = LiveMap<std::string, int64_t>;
using Amounts = std::map<std::string, int64_t>;

const std::string totals = "SELECT city, SUM(amount) AS amount FROM sales GROUP BY city";

std::string create_sales(const std::string& key, const std::string& options) {
  return "CREATE TABLE sales (city STRING, amount BIGINT" + key + ") WITH ('connector' = 'feed'" + options +
         ")";
}

Sales all_of(ChangeStream<Sale>& stream) {
  Sales changes;
  for (const Change<Sale>& change : stream) changes.push_back(change);
  return changes;
}

Amounts final_state(const Totals& map) {
  map.job().wait();
  return map.snapshot();
}

TEST_CASE("pushed rows reach a callback, an iteration and a map") {
  Session session;
  const Feed<Sale> sales{session, "sales"};
  Sales heard;
  const Job job =
      subscribe<Sale>(session, totals, [&](const Change<Sale>& change) { heard.push_back(change); });
  ChangeStream<Sale> stream{session, totals};
  const Totals map{session, totals};
  sales.push({"oslo", 3});
  sales.push_all(std::vector<Sale>{{"rome", 1}, {"oslo", 4}});
  sales.close();

  const Sales expected{{insert, {"oslo", 3}},
                       {insert, {"rome", 1}},
                       {update_before, {"oslo", 3}},
                       {update_after, {"oslo", 7}}};
  CHECK_FALSE(job.wait().stopped);
  CHECK(heard == expected);
  CHECK(all_of(stream) == expected);
  CHECK(final_state(map) == Amounts{{"oslo", 7}, {"rome", 1}});
  CHECK(map.find("oslo") == 7);
  CHECK_FALSE(map.find("paris"));
  CHECK(job.metrics().nodes.front().total().rows_out == 3);
}

TEST_CASE("rows wait for the first job, whatever is checked or refused meanwhile") {
  Session session;
  const Feed<Sale> sales{session, "sales"};
  sales.push({"oslo", 3});
  SessionListener silent;
  CHECK(session.check({"check.sql", totals}, silent).empty());
  CHECK_THROWS_WITH((LiveMap<std::string, bool>{session, totals}), Contains("BIGINT"));
  sales.push({"oslo", 4});
  sales.close();
  CHECK(final_state({session, totals}) == Amounts{{"oslo", 7}});
  CHECK(final_state({session, "SET 'execution.runtime-mode' = 'batch';" + totals}) == Amounts{{"oslo", 7}});
}

TEST_CASE("many threads push through a small buffer, and nothing is lost") {
  Session session;
  session.execute("SET 'parallelism.default' = '3';" + create_sales("", ", 'buffer.max-rows' = '50'"));
  const Totals map{session, totals};
  {
    std::vector<std::jthread> threads;
    for (const char* city : {"oslo", "rome", "oslo", "lima"}) {
      threads.emplace_back([&session, city] {
        const Feed<Sale> sales{session, "sales"};
        for (int i = 0; i < 5000; ++i) sales.push({city, 1});
        sales.push_all(std::vector<Sale>(10'000, {city, 2}));
      });
    }
  }
  Feed<Sale>{session, "sales"}.close();
  CHECK(final_state(map) == Amounts{{"lima", 25'000}, {"oslo", 50'000}, {"rome", 25'000}});
}

TEST_CASE("a reader that does not read holds pushes back, and can still be stopped") {
  Session session;
  const Feed<Sale> sales{session, "sales"};
  const ChangeStream<Sale> unread{session, "SELECT * FROM sales"};
  const std::vector<Sale> many(4096, {"oslo", 1});
  std::future<void> pushing = std::async(std::launch::async, [&] {
    while (true) sales.push_all(many);
  });
  while (unread.job().metrics().nodes.front().total().backpressured_seconds < 0.05) std::this_thread::yield();
  while (sales.try_push_all(many)) std::this_thread::yield();
  CHECK(unread.job().metrics().nodes.front().total().rows_out < 1'000'000);
  unread.job().stop();
  CHECK(unread.job().wait().stopped);
  CHECK_THROWS_WITH(pushing.get(), Contains("every job that read table `sales` has ended"));
}

TEST_CASE("a table with a key is updated by it") {
  Session session;
  session.execute(create_sales(", PRIMARY KEY (city) NOT ENFORCED", ""));
  const Feed<Sale> sales{session, "sales"};
  ChangeStream<Sale> stream{session, "SELECT * FROM sales"};
  sales.push({"oslo", 3});
  sales.push({"oslo", 4});
  CHECK_THROWS_WITH(sales.push({"oslo", 4}, update_before), Contains("takes no -U"));
  sales.push({"oslo"}, remove);
  sales.close();
  CHECK(all_of(stream) == Sales{{insert, {"oslo", 3}},
                                {update_before, {"oslo", 3}},
                                {update_after, {"oslo", 4}},
                                {remove, {"oslo", 4}}});
}

TEST_CASE("a map shows the latest of the rows that share a key") {
  Session session;
  session.execute(create_sales("", ", 'changelog-mode' = 'retract'"));
  const Feed<Sale> sales{session, "sales"};
  const Totals map{session, "SELECT * FROM sales"};
  sales.push_all(Sales{{insert, {"oslo", 3}},
                       {insert, {"oslo", 4}},
                       {remove, {"oslo", 4}},
                       {insert, {"rome", 1}},
                       {update_before, {"rome", 1}},
                       {update_after, {"lima", 1}}});
  sales.close();
  CHECK(final_state(map) == Amounts{{"lima", 1}, {"oslo", 3}});
}

TEST_CASE("a table's watermark closes windows while it is open") {
  Session session;
  session.execute("CREATE TABLE ticks (ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'feed')");
  const Feed<Instant> ticks{session, "ticks"};
  ChangeStream<int64_t> counts{
      session,
      "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' SECOND))"
      "GROUP BY window_start, window_end"};
  std::promise<Millis> first;
  const Job job = subscribe<Instant>(
      session, "SELECT ts FROM ticks", [](const auto&) {},
      [&, told = false](Instant time) mutable {
        const Millis watermark = time.time_since_epoch().count();
        if (watermark >= 1000 && !std::exchange(told, true)) first.set_value(watermark);
      });
  for (const int millis : {100, 900, 1500}) ticks.push(Instant{std::chrono::milliseconds{millis}});
  CHECK(counts.next() == Change<int64_t>{insert, 2});
  CHECK(first.get_future().get() == 1499);
  ticks.close();
  CHECK(counts.next() == Change<int64_t>{insert, 1});
  CHECK_FALSE(counts.next());
}

TEST_CASE("what cannot be pushed or read is refused at once") {
  Session session;
  session.execute("CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');" +
                  create_sales("", ", 'buffer.max-rows' = '1'"));
  CHECK_THROWS_WITH((Feed<Sale>{session, "nowhere"}), Contains("cannot be pushed into `nowhere`"));
  CHECK_THROWS_WITH((Feed<Sale>{session, "t; DROP TABLE sales"}), Contains("the end of the name"));
  CHECK_THROWS_WITH((Feed<bool>{session, "sales"}), Contains("table `sales`"));
  CHECK_THROWS_WITH((ChangeStream<int>{session, "INSERT INTO nowhere VALUES 1"}), Contains("only a query"));
  CHECK_THROWS_WITH((Totals{session, "SELECT city FROM sales"}), Contains("leaves none"));

  const Feed<Sale> sales{session, "sales"};
  CHECK_THROWS_WITH(sales.push({"oslo", 1}, remove), Contains("takes only inserts"));
  CHECK(sales.try_push({"oslo", 1}));
  CHECK_FALSE(sales.try_push({"oslo", 1}));
  CHECK_THROWS_WITH(sales.push({"oslo", 1}), Contains("no job reads it yet"));
  sales.close();
  CHECK_THROWS_WITH(sales.push({"oslo", 1}), Contains("has been closed"));
}

TEST_CASE("tables of one name in two databases do not share their rows") {
  Session session;
  session.execute("CREATE DATABASE other");
  const Feed<Sale> here{session, "sales"};
  Feed<Sale>{session, "other.sales"}.push({"rome", 1});
  here.push({"oslo", 1});
  here.close();
  CHECK(final_state({session, totals}) == Amounts{{"oslo", 1}});
}

TEST_CASE("a failure arrives as an Error wherever the result is read") {
  Session session;
  session.execute("CREATE TABLE sales (city STRING, amount TINYINT) WITH ('connector' = 'feed')");
  const Feed<Sale> sales{session, "sales"};
  const Job job = subscribe<Sale>(session, totals, [](const auto&) { throw std::logic_error{"my mistake"}; });
  ChangeStream<Sale> stream{session, totals};
  const Totals map{session, totals};
  sales.push({"oslo", 1});
  CHECK_THROWS_MATCHES(job.wait(), Error, Catch::Message("my mistake"));
  CHECK(stream.next() == Change<Sale>{insert, {"oslo", 1}});
  sales.push({"oslo", 1000});
  CHECK_THROWS_WITH(stream.next(), Contains("pushed into table `sales`"));
  CHECK_THROWS_AS(map.job().wait(), Error);
  CHECK_THROWS_AS(map.find("oslo"), Error);
}

TEST_CASE("handles outlive their session") {
  auto session = std::make_unique<Session>();
  const Feed<Sale> sales{*session, "sales"};
  Totals map{*session, totals};
  ChangeStream<Sale> stream{*session, totals};
  session.reset();
  CHECK(map.job().wait().stopped);
  CHECK_FALSE(stream.next());
  CHECK_THROWS_WITH(sales.push({"oslo", 1}), Contains("has ended"));
}

TEST_CASE("a job outlives its runtime") {
  const Job job = Runtime{}.spawn({});
  CHECK_NOTHROW(job.wait());
}

TEST_CASE("a job that has been waited for keeps nothing of its caller's") {
  Runtime runtime;
  for (int round = 0; round < 200; ++round) {
    const auto token = std::make_shared<int>();
    const Job job = runtime.spawn({}, {.on_notice = [token](const std::string&) {}});
    job.wait();
    REQUIRE(token.use_count() == 1);
  }
}

TEST_CASE("a callback, a sink or a function may end its own job, but not wait for it") {
  auto session = std::make_unique<Session>();
  const Feed<Sale> sales{*session, "sales"};
  std::function<void()> deed;
  session->add_connector(sink_connector("deeds", [&](const Sale&) { deed(); }));
  session->add_function(scalar_function("deed", [&](int64_t amount) {
    deed();
    return amount;
  }));
  session->execute("CREATE TABLE deeds (city STRING, amount BIGINT) WITH ('connector' = 'deeds')");
  const std::string sql =
      GENERATE("", "INSERT INTO deeds SELECT * FROM sales", "SELECT deed(amount) FROM sales");
  std::optional<Job> job =
      sql.empty() ? subscribe<Sale>(*session, "SELECT * FROM sales", [&](const auto&) { deed(); })
                  : session->start(sql);
  const std::shared_ptr<JobControl> control = job->control();
  const auto outcome_of = [&](std::function<void()> what) {
    deed = std::move(what);
    sales.push({"oslo", 1});
    return control->wait();
  };

  SECTION("stop") {
    CHECK(outcome_of([&] { job->stop(); }).stopped);
  }
  SECTION("cancel") {
    CHECK(outcome_of([&] { job->cancel(); }).stopped);
  }
  SECTION("destroy the handle") {
    CHECK(outcome_of([&] { job.reset(); }).stopped);
  }
  SECTION("destroy the session") {
    CHECK(outcome_of([&] { session.reset(); }).stopped);
  }
  SECTION("wait") {
    CHECK_THROWS_WITH(outcome_of([&] { job->wait(); }), Contains("its own callback"));
  }
}

TEST_CASE("a null clock is refused") {
  CHECK_THROWS_WITH(Session{{.clock = nullptr}}, Contains("clock` is null"));
  CHECK_THROWS_WITH(Runtime{{.clock = nullptr}}, Contains("clock` is null"));
}

TEST_CASE("the callback for notices may use the session, but not wait for a job") {
  Session session;
  std::string refusal;
  std::optional<Job> started;
  session.on_notice([&](const std::string&) {
    started = session.start("SELECT 1");
    try {
      session.execute("SELECT 2");
    } catch (const Error& error) {
      refusal = error.what();
    }
  });
  session.execute("SET 'taskmanager.memory.process.size' = '4g'");
  CHECK_THAT(refusal, Contains("cannot be waited for"));
  CHECK_FALSE(started->wait().stopped);
}

TEST_CASE("what a listener throws arrives as an Error, whichever call it hears") {
  struct Thrower final : SessionListener {
    void on_notice(const std::string& /*text*/) override { throw std::runtime_error{"deaf"}; }
  } listener;
  Session session;
  CHECK_THROWS_AS(session.configure("pipeline.max-parallelism", "8", listener), Error);
  CHECK_THROWS_AS(session.execute({"test.sql", "SET 'pipeline.max-parallelism' = '8'"}, listener), Error);
  CHECK_THAT(session.check({"test.sql", "SET 'pipeline.max-parallelism' = '8'"}, listener).at(0).what(),
             Contains("deaf"));
}

TEST_CASE("a drain fires the open windows, and the job then resumes with those that follow") {
  const TemporaryFolder folder;
  Session session;
  Sales written;
  session.add_connector(sink_connector("list", [&](const Sale& sale) { written.push_back({insert, sale}); }));
  session.execute("SET 'execution.checkpointing.dir' = '" + folder.path() + "';" +
                  create_sales(", ts AS TO_TIMESTAMP_LTZ(amount, 3), WATERMARK FOR ts AS ts", "") +
                  "; CREATE TABLE sums (city STRING, amount BIGINT) WITH ('connector' = 'list')");
  const Feed<Sale> sales{session, "sales"};
  for (const int64_t amount : {7, 2500}) {
    const Job job = session.start(
        "INSERT INTO sums SELECT city, SUM(amount) FROM TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' "
        "SECOND) "
        "GROUP BY city, window_start, window_end");
    sales.push({"oslo", amount});
    while (job.metrics().nodes.front().total().rows_out == 0) std::this_thread::yield();
    session.execute("STOP JOB '" + session.jobs().back().id + "' WITH SAVEPOINT WITH DRAIN");
    CHECK(job.wait().stopped);
  }
  CHECK(written == Sales{{insert, {"oslo", 7}}, {insert, {"oslo", 2500}}});
}

TEST_CASE("sessions in one process know nothing of each other") {
  Session first;
  Session second{{.threads = 1}};
  const Feed<Sale> sales{first, "sales"};
  CHECK_THROWS_WITH((Totals{second, totals}), Contains("sales"));
  Feed<Sale>{second, "sales"}.close();
  sales.push({"oslo", 1});
  sales.close();
  CHECK(final_state({first, totals}).size() == 1);
  CHECK(final_state({second, totals}).empty());
}

}  // namespace
}  // namespace weir::test
