#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "tests/support/files.hpp"
#include "weir/print.hpp"
#include "weir/session.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using Cells = std::vector<std::string>;

const std::string tables =
    "CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');"
    "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');";
const std::string endless_insert = "INSERT INTO nowhere SELECT n FROM ticks;";

/// Keeps the last result, with its names as the first row.
struct Rows final : SessionListener {
  void on_result(const ResultHeader& header) override {
    cells = {{}};
    for (const Field& column : header.columns) cells.back().push_back(column.name);
  }

  void on_changes(const Batch& batch) override {
    for (const RowIndex row : batch.rows()) {
      cells.emplace_back();
      for (const Column& column : batch.columns()) cells.back().push_back(value_text(column, row, {}));
    }
    after_changes();
  }

  std::vector<Cells> cells;
  std::function<void()> after_changes = [] {};
};

std::vector<Cells> result_of(Session& session, const std::string& sql) {
  Rows rows;
  session.execute({"test.sql", sql}, rows);
  return rows.cells;
}

TEST_CASE("SHOW JOBS lists an INSERT in the background, and STOP JOB ends it", "[jobs]") {
  Session session;
  session.execute(tables + endless_insert + "SET 'pipeline.name' = 'quick'; INSERT INTO nowhere VALUES 1");
  const std::vector<Cells> listed = result_of(session, "SHOW JOBS");
  REQUIRE(listed.size() == 3);
  CHECK(listed[0] == Cells{"job id", "job name", "status", "start time"});
  CHECK(listed[1][1] == "insert-into_default_catalog.default_database.nowhere");
  CHECK(listed[1][2] == "RUNNING");
  CHECK(listed[2][1] == "quick");
  CHECK(listed[2][2] == "FINISHED");

  const std::string stop = "STOP JOB '" + listed[1][0] + "'";
  CHECK_THROWS_WITH(session.execute(stop + " WITH SAVEPOINT"), Contains("stores no checkpoints"));
  session.execute(stop);
  CHECK(session.jobs().front().status == JobStatus::canceled);
  CHECK_THROWS_WITH(session.execute(stop), Contains("has ended already"));
  CHECK_THROWS_WITH(session.execute("STOP JOB 'abc'"), Contains("there is no job 'abc'"));
}

TEST_CASE("a stop or an error in the foreground leaves the background running", "[jobs]") {
  Session session;
  session.execute(tables + endless_insert);
  Rows rows;
  rows.after_changes = [&] { session.stop(); };
  session.execute({"test.sql", "SELECT n FROM ticks; SELECT never_reached"}, rows);
  CHECK_THROWS_WITH(session.execute("SELECT oops"), Contains("oops"));
  session.stop();
  CHECK(result_of(session, "SELECT 7 AS n") == std::vector<Cells>{{"n"}, {"7"}});
  CHECK(session.jobs()[0].status == JobStatus::running);
  CHECK(session.jobs()[1].status == JobStatus::canceled);
}

TEST_CASE("the failure of a job in the background is told and listed", "[jobs]") {
  std::promise<std::string> notice;
  Session session;
  session.on_notice([&](const std::string& text) { notice.set_value(text); });
  session.execute(tables + "INSERT INTO nowhere SELECT 1 / (n - n) FROM ticks");
  CHECK_THAT(notice.get_future().get(), Contains("nowhere has failed") && Contains("by zero"));
  CHECK_THROWS_WITH(session.jobs().front().control->wait(), Contains("by zero"));
  CHECK(session.jobs().front().status == JobStatus::failed);
}

TEST_CASE("a stop commits what was written, and a cancel does not", "[jobs]") {
  const TemporaryFolder folder;
  const bool cancels = GENERATE(false, true);
  Session session;
  const Job job =
      session.start(tables + "CREATE TABLE files (n INT) WITH ('connector' = 'filesystem', 'path' = '" +
                    folder / "" + "', 'format' = 'csv'); INSERT INTO files SELECT n FROM ticks");
  while (job.metrics().nodes.back().total().rows_in == 0) std::this_thread::yield();
  (cancels ? job.cancel() : job.stop());
  CHECK(job.wait().stopped);
  CHECK((result_of(session, "SELECT n FROM files").size() == 1) == cancels);
}

TEST_CASE("each INSERT in the background has a checkpoint folder of its own", "[jobs]") {
  const TemporaryFolder folder;
  Session session;
  session.execute("SET 'execution.checkpointing.dir' = '" + folder / "store" + "';" + tables +
                  "CREATE TABLE elsewhere LIKE nowhere; INSERT INTO elsewhere SELECT n FROM ticks;" +
                  endless_insert + "SELECT 1");
  CHECK_THROWS_WITH(session.execute(endless_insert), Contains("another run is using"));
  const std::vector<Cells> path =
      result_of(session, "STOP JOB '" + session.jobs()[1].id + "' WITH SAVEPOINT");
  CHECK(path.at(0) == Cells{"savepoint path"});
  CHECK_THAT(path.at(1).at(0), Catch::StartsWith(folder / "store/"));

  std::promise<std::string> notice;
  session.on_notice([&](const std::string& text) { notice.set_value(text); });
  const Job resumed = session.start(endless_insert);
  CHECK_THAT(notice.get_future().get(), Contains("resum"));
}

TEST_CASE("only a query or an INSERT can be started", "[jobs]") {
  Session session;
  CHECK_THROWS_WITH(session.start("SHOW TABLES"), Contains("only a query or an INSERT"));
  CHECK_THROWS_WITH(session.start(" -- nothing"), Contains("no statement"));
}

}  // namespace
}  // namespace weir::test
