#include "sources/filesystem/filesystem.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/files/table_options.hpp"
#include "tests/support/files.hpp"
#include "tests/support/generated_docs.hpp"
#include "weir/format.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

Source source_of(const std::string& path, const std::string& format) {
  return filesystem_source({.columns = {{"n", Type::bigint()}, {"text", Type::string()}},
                            .options = {{"path", path}, {"format", format}},
                            .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())})
      .scan({});
}

/// Reads each chunk with a new reader, resumed at the position of the last. Gives the `n` of each row.
std::vector<int64_t> read_resuming(const std::string& path, const std::string& format) {
  std::vector<int64_t> numbers;
  Chunk chunk;
  while (!chunk.ends_split) {
    chunk = source_of(path, format).make_reader({})->open({path, chunk.position})->fetch().value();
    const Batch batch = chunk.decode();
    for (const RowIndex row : batch.rows()) numbers.push_back(batch.column(0).at<int64_t>(row));
  }
  return numbers;
}

}  // namespace

TEST_CASE("a big file is cut between records, resumed at any chunk, and blamed by its line") {
  const TemporaryFolder folder;
  std::vector<int64_t> numbers;
  std::string csv = "n,text\n";
  std::string json;
  for (int64_t n = 0; n < 5000; ++n) {
    // One record is larger than a chunk.
    const std::string text(n == 2500 ? 1'500'000 : 400, 'x');
    csv += fmt::format("{},\"{}\n\"\"7,\n\"\n", n, text);
    json += fmt::format("{{\"n\":{},\"text\":\"{}\"}}\n", n, text);
    numbers.push_back(n);
  }
  write_file(folder / "csv", csv);
  write_file(folder / "json", json);
  CHECK((read_resuming(folder / "csv", "csv") == numbers));
  CHECK((read_resuming(folder / "json", "json") == numbers));

  write_file(folder / "json", json + R"({"n":"x"})");
  CHECK_THROWS_WITH(read_resuming(folder / "json", "json"), Contains("/json, line 5001: column `n`"));
}

TEST_CASE("a record has a limit") {
  const TemporaryFolder folder;
  write_file(folder / "open", "1,a\n2,\"" + std::string(size_t{65} << 20U, 'x'));
  CHECK_THROWS_WITH(read_resuming(folder / "open", "csv"), Contains("line 2: the record is longer than"));
}

TEST_CASE("changelog files are taken in the order of their numbers") {
  const TemporaryFolder folder;
  for (const char* name : {"part-10", "part-9", ".part-11.inprogress"}) write_file(folder / name, "{}\n");
  const Source source = source_of("file://" + folder.path() + '/', "debezium-json");
  const std::vector<Split> splits = source.make_enumerator({})->discover(SplitEnumerator::Round::first);
  CHECK(source.ordered);
  REQUIRE(splits.size() == 2);
  CHECK(splits[0].name == folder / "part-9");
  CHECK(splits[1].name == folder / "part-10");
}

TEST_CASE("a path that cannot be read is named") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(
      source_of(folder / "none", "csv").make_enumerator({})->discover(SplitEnumerator::Round::first),
      Contains("there is no file or folder"));
  CHECK_THROWS_WITH(read_resuming("/dev/null", "csv"), Contains("not a regular file"));
  CHECK_THROWS_WITH(source_of("ftp://host/key", "csv"), Contains("cannot reach files over 'ftp'"));
}

TEST_CASE("the page on formats lists the options of a filesystem table") {
  check_generated_block("files.md", "filesystem", options_reference<FileTableOptions>());
}

}  // namespace weir::test
