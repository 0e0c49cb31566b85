#include "sinks/filesystem/filesystem.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "clients/files/file_system.hpp"
#include "core/random_tag.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/files.hpp"
#include "tests/support/manual_clock.hpp"
#include "weir/format.hpp"

namespace weir::test {
namespace {

/// A CSV table of `n` and `key` in a folder of its own.
class FileTable {
public:
  explicit FileTable(Options options = {}, std::vector<int> partition_key = {})
      : spec_{.columns = {{"n", Type::integer()}, {"key", Type::string()}},
              .partition_key = std::move(partition_key),
              .options = std::move(options),
              .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())} {
    spec_.options.set({"path", folder.path()});
    spec_.options.set({"format", "csv"});
  }

  std::unique_ptr<SinkWriter> writer(WriteRequest request = {}) const {
    request.tag = random_tag();
    return filesystem_sink(spec_).write(request).make_writer({.clock = clock});
  }
  std::optional<int> parallelism() const { return filesystem_sink(spec_).parallelism; }
  bool has(std::string_view name) const {
    return locate(folder.path()).files->status(folder / name).has_value();
  }
  Batch rows(std::string_view text) const { return changelog(types_of(spec_.columns), text); }

  /// The contents of the visible files, in the order of their names.
  std::vector<std::string> files() const {
    std::vector<std::string> contents;
    for (const FileStatus& file : visible_files(*locate(folder.path()).files, folder.path())) {
      contents.push_back(read_file(file.path));
    }
    return contents;
  }

  TemporaryFolder folder;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();

private:
  TableSpec spec_;
};

using Files = std::vector<std::string>;

Options with_success_files(Options options) {
  options.set({"sink.partition-commit.policy.kind", "success-file"});
  return options;
}

class OpenFileLimit {
public:
  explicit OpenFileLimit(rlim_t count) {
    getrlimit(RLIMIT_NOFILE, &usual_);
    const rlimit lower{count, usual_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_NOFILE, &lower) == 0);
  }
  OpenFileLimit(const OpenFileLimit&) = delete;
  OpenFileLimit& operator=(const OpenFileLimit&) = delete;
  ~OpenFileLimit() { setrlimit(RLIMIT_NOFILE, &usual_); }

private:
  rlimit usual_{};
};

}  // namespace

TEST_CASE("files show once they are committed, which another writer may do, and do again") {
  const FileTable table;
  auto writer = table.writer();
  writer->write(table.rows("+I 1 a"));
  const std::string prepared = writer->prepare();
  writer->write(table.rows("+I 2 lost"));
  writer.reset();
  CHECK(table.files().empty());

  writer = table.writer();
  writer->commit(prepared);
  writer->commit(prepared);
  writer->write(table.rows("+I 3 c"));
  writer->commit(writer->prepare());
  CHECK(table.files() == Files{"1,a\n", "3,c\n"});
  CHECK(locate(table.folder.path()).files->list(table.folder.path()).size() == 2);
}

TEST_CASE("files roll by size and by age, and sort in the order written") {
  const FileTable table{
      {{"sink.rolling-policy.file-size", "7b"}, {"sink.rolling-policy.rollover-interval", "1 s"}}};
  const auto writer = table.writer();
  writer->write(table.rows("+I 1 a | +I 2 b | +I 3 c | +I 4 d | +I 5 e"));
  table.clock->advance(1000);
  writer->write(table.rows("+I 6 f"));
  writer->commit(writer->prepare());
  CHECK(table.files() == Files{"1,a\n2,b\n", "3,c\n4,d\n", "5,e\n", "6,f\n"});
}

TEST_CASE("each partition has one file, also when there are more than may be open") {
  const FileTable table{{}, {1}};
  const auto writer = table.writer();
  std::string rows;
  for (int key = 0; key < 70; ++key) rows = joined(rows, fmt::format("+I {0} k{0} | +I {0} k{0}", key));
  writer->write(table.rows(rows));
  writer->write(table.rows("+I 0 k0"));
  writer->commit(writer->prepare());
  const Files files = table.files();
  REQUIRE(files.size() == 70);
  CHECK(files.front() == "0\n0\n0\n");
  CHECK(files.back() == "69\n69\n");
}

TEST_CASE("ten thousand partitions need few descriptors") {
  const FileTable table{{{"sink.rolling-policy.file-size", "1b"}}, {1}};
  const OpenFileLimit limit{256};
  const auto writer = table.writer();
  // A second row fills the first one's file, which is then written while the others are still open.
  for (int key = 0; key < 10'000; ++key)
    writer->write(
        table.rows(fmt::format(fmt::runtime(key < 500 ? "+I 0 k{0} | +I {0} k{0}" : "+I {0} k{0}"), key)));
  writer->commit(writer->prepare());
  const Files files = table.files();
  REQUIRE(files.size() == 10'500);
  CHECK(files.back() == "9999\n");
}

TEST_CASE("a file that has been idle takes no more") {
  const FileTable table{{{"sink.rolling-policy.inactivity-interval", "1 s"}}};
  const auto writer = table.writer();
  for (const Millis pause : {900, 900, 1000, 0}) {
    writer->write(table.rows("+I 1 a"));
    table.clock->advance(pause);
  }
  writer->commit(writer->prepare());
  CHECK(table.files() == Files{"1,a\n1,a\n1,a\n", "1,a\n"});
}

TEST_CASE("compaction makes one writer fill files of its size") {
  const FileTable table{
      {{"auto-compaction", "true"}, {"compaction.file-size", "8b"}, {"sink.rolling-policy.file-size", "1b"}}};
  CHECK(table.parallelism() == 1);
  const auto writer = table.writer();
  writer->write(table.rows("+I 1 a | +I 2 b | +I 3 c"));
  writer->commit(writer->prepare());
  CHECK(table.files() == Files{"1,a\n2,b\n", "3,c\n"});
}

TEST_CASE("a partition is marked a while after its first row, or when the input ends") {
  const FileTable table{with_success_files({{"sink.partition-commit.delay", "1 s"},
                                            {"sink.partition-commit.success-file.name", "_DONE"}}),
                        {1}};
  CHECK(table.parallelism() == 1);
  const auto writer = table.writer();
  writer->write(table.rows("+I 1 a"));
  table.clock->advance(999);
  writer->write(table.rows("+I 1 b"));
  writer->commit(writer->prepare());
  CHECK_FALSE(table.has("key=a/_DONE"));

  table.clock->advance(1);
  const std::string prepared = writer->prepare();
  CHECK_FALSE(table.has("key=a/_DONE"));
  writer->commit(prepared);
  CHECK((table.has("key=a/_DONE") && !table.has("key=b/_DONE")));

  writer->on_watermark(end_of_time);
  writer->commit(writer->prepare());
  CHECK(table.has("key=b/_DONE"));
}

TEST_CASE("a partition is marked once the watermark has passed its time and the delay") {
  const FileTable table{with_success_files({{"sink.partition-commit.trigger", "partition-time"},
                                            {"sink.partition-commit.delay", "1 h"},
                                            {"sink.partition-commit.watermark-time-zone", "GMT+02:00"},
                                            {"partition.time-extractor.timestamp-pattern", "$key 05"},
                                            {"partition.time-extractor.timestamp-formatter", "yyyyMMdd HH"}}),
                        {1}};
  const auto writer = table.writer();
  writer->write(table.rows("+I 1 19700101"));
  for (const Millis past : {0, 1}) {
    writer->on_watermark((4 * 3'600'000) + past);
    writer->commit(writer->prepare());
    CHECK(table.has("key=19700101/_SUCCESS") == (past > 0));
  }
  writer->write(table.rows("+I 1 soon"));
  CHECK_THROWS_WITH(writer->prepare(),
                    Catch::Contains("cannot read the time") && Catch::Contains("key=soon"));
}

TEST_CASE("a commit policy or a time pattern that cannot work is refused") {
  const FileTable hive{{{"sink.partition-commit.policy.kind", "metastore,success-file"}}, {1}};
  CHECK_THROWS_WITH(hive.writer(), Catch::Contains("metastore"));
  const FileTable misspelt{with_success_files({{"sink.partition-commit.trigger", "partition-time"},
                                               {"partition.time-extractor.timestamp-pattern", "$day"}}),
                           {1}};
  CHECK_THROWS_WITH(misspelt.writer(), Catch::Contains("names no partition column"));
}

TEST_CASE("an overwrite changes nothing until its input ends") {
  const FileTable table;
  write_file(table.folder / "old", "0,old\n");
  const auto writer = table.writer({.overwrite = true});
  writer->write(table.rows("+I 1 a"));
  const std::string midway = writer->prepare();
  writer->commit(midway);
  CHECK(table.files() == Files{"0,old\n"});

  writer->on_watermark(end_of_time);
  writer->commit(writer->prepare());
  CHECK(table.files() == Files{"1,a\n"});
}

}  // namespace weir::test
