#include <algorithm>
#include <csignal>
#include <future>
#include <random>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "sinks/hbase/hbase.hpp"
#include "sources/hbase/hbase.hpp"
#include "tests/cli/weir_process.hpp"
#include "tests/connectors/hbase_table.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/server_control.hpp"
#include "weir/column_builder.hpp"
#include "weir/lookup.hpp"

namespace weir::test {
namespace {

/// Changes of `HBaseTable::spec`, whose values are their keys.
Batch changes_of(const std::string& text) {
  const Batch keys = changelog({Type::string()}, text);
  ColumnBuilder family{Type::row({{"v", Type::string()}}), keys.size()};
  family.child(0).copy_rows(keys.rows(), keys.column(0));
  return keys.with_columns({keys.column(0), std::move(family).finish()});
}

/// A scan of a table with the keys `a` to `j`, two rows at a time.
class Scanning {
public:
  explicit Scanning(const HBaseTable& table) : source_{hbase_source(table.spec()).scan({})} {
    for (char key = 'a'; key <= 'j'; ++key) table.run("put", fmt::format("{}/f/v/1", key));
    split_ = source_.make_enumerator({})->discover(SplitEnumerator::Round::first).at(0);
    resume();
  }

  void resume() {
    open_.reset();
    reader_ = source_.make_reader({.max_rows = 2, .notify = [](const std::string&) {}});
    open_ = reader_->open(split_);
  }

  /// False at the end.
  bool step() {
    const Chunk chunk = open_->fetch().value();
    split_.position = chunk.position;
    const Batch rows = chunk.decode ? chunk.decode() : Batch{};
    for (const RowIndex row : rows.rows()) keys_ += rows.column(0).at<StringRef>(row).view();
    return !chunk.ends_split;
  }

  std::string all_keys() {
    while (step()) {
    }
    return keys_;
  }

private:
  Source source_;
  Split split_;
  std::unique_ptr<SourceReader> reader_;
  std::unique_ptr<SplitReader> open_;
  std::string keys_;
};

/// A job that counts how many numbers have come how often. Its keys come and go.
class Counting {
public:
  const HBaseTable& table() const { return table_; }

  void feed() {
    std::string lines;
    for (int i = 0; i < 3000; ++i) lines += std::to_string(random_() % (1 + (random_() % 200))) + '\n';
    write_file(folder_ / "hidden", lines);
    write_file(folder_ / "input/.keep", "");
    REQUIRE(std::rename((folder_ / "hidden").c_str(),
                        (folder_ / fmt::format("input/{}", files_++)).c_str()) == 0);
  }

  std::unique_ptr<WeirProcess> start(int parallelism) const {
    return std::make_unique<WeirProcess>(
        std::vector<std::string>{"run", "-", "-Dexecution.checkpointing.interval=30ms",
                                 "-Dweir.batch.max-rows=100",
                                 "-Dexecution.checkpointing.dir=" + folder_ / "checkpoints",
                                 "-Dparallelism.default=" + std::to_string(parallelism)},
        input(", 'source.monitor-interval' = '10ms'") + table_.ddl("k STRING, f ROW<v STRING>") +
            "INSERT INTO t SELECT k, ROW(v) FROM counts;");
  }

  void await_batch_answer() const {
    const Lines answer =
        run_sql(input("") + "SELECT k || '/f/v/' || v FROM counts;", {{"execution.runtime-mode", "batch"}})
            .table();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    Lines cells;
    while (cells != answer && std::chrono::steady_clock::now() < deadline)
      std::ranges::sort(cells = table_.cells());
    REQUIRE(cells == answer);
  }

private:
  std::string input(const std::string& options) const {
    return fmt::format(
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'filesystem', 'path' = '{}', 'format' = 'csv'{});"
        "CREATE VIEW counts AS SELECT CAST(times AS STRING) AS k, CAST(COUNT(*) AS STRING) AS v FROM "
        "(SELECT COUNT(*) AS times FROM numbers GROUP BY n) GROUP BY times;",
        folder_ / "input", options);
  }

  HBaseTable table_{"f 3"};
  TemporaryFolder folder_;
  std::mt19937 random_{Catch::rngSeed()};
  int files_ = 0;
};

void stop(WeirProcess& weir) {
  weir.signal(SIGTERM);
  const WeirProcess::Ending ending = weir.wait();
  INFO(ending.errors);
  CHECK(ending.status == 0);
}

}  // namespace

TEST_CASE("a scan of HBase resumes, and follows regions that split and move", "[hbase]") {
  const HBaseTable table{"f"};
  Scanning scan{table};
  scan.step();
  table.run("split", "h");
  scan.step();
  scan.resume();
  scan.step();
  table.run("move");
  CHECK(scan.all_keys() == "abcdefghij");
}

TEST_CASE("a writer to HBase can undo what it wrote, and put what it has just deleted", "[hbase]") {
  const HBaseTable table{"f"};
  table.run("put", "a/f/v/old b/f/v/old");
  const Lines before = table.cells();
  std::string record;
  const auto writer = hbase_sink(table.spec()).write({.changes = ChangeSet::upserts()}).make_writer({});
  writer->use_checkpoints({.log_undo = [&](std::string_view logged) { record = logged; }});
  const auto flush = [&](const std::string& changes) {
    writer->write(changes_of(changes));
    writer->on_pause();
  };
  flush("-D a | +U b | +I c");
  CHECK(table.cells() == Lines{"b/f/v/b", "c/f/v/c"});
  writer->undo(record);
  CHECK(table.cells() == before);

  for (int key = 0; key < 200; ++key) {
    flush(fmt::format("-D k{}", key));
    flush(fmt::format("+I k{}", key));
  }
  CHECK(table.run("count") == Lines{"202"});
}

TEST_CASE("a job that is killed as it writes to HBase ends equal to the batch answer", "[hbase][crash]") {
  const char* kills = std::getenv("WEIR_KILLS");
  std::mt19937 random{Catch::rngSeed()};
  Counting job;
  for (int round = 0; round < (kills != nullptr ? std::stoi(kills) : 20); ++round) {
    job.feed();
    const auto weir = job.start(1 + (round % 2));
    std::this_thread::sleep_for(std::chrono::milliseconds{30 + (random() % 250)});
    weir->signal(SIGKILL);
    const WeirProcess::Ending ending = weir->wait();
    INFO(ending.errors);
    REQUIRE(ending.status == -1);
  }
  const auto weir = job.start(1);
  job.feed();
  job.await_batch_answer();
  stop(*weir);
}

TEST_CASE("a job, a scan and a lookup outlast a split, a move and a restart of HBase", "[hbase][crash]") {
  Counting job;
  job.feed();
  const auto weir = job.start(2);
  job.await_batch_answer();
  for (const auto& [command, argument] : {std::pair{"split", "6"}, std::pair{"move", ""}}) {
    job.feed();
    job.table().run(command, argument);
    job.feed();
    job.await_batch_answer();
  }

  const HBaseTable table{"f"};
  Scanning scan{table};
  scan.step();
  const auto lookup = hbase_source(table.spec()).lookup->connect({.key = {0}, .columns = {1}});
  const Batch keys = changelog({Type::string()}, "+I nowhere | +I c");
  CHECK(lookup->find(keys).keys == std::vector<RowIndex>{1});

  std::future<std::string> scanned;
  job.feed();
  {
    const ServerOutage outage{"hbase"};
    job.feed();
    scanned = std::async(std::launch::async, [&] { return scan.all_keys(); });
  }
  CHECK(scanned.get() == "abcdefghij");
  CHECK(lookup->find(keys).keys == std::vector<RowIndex>{1});
  job.await_batch_answer();
  stop(*weir);
}

}  // namespace weir::test
