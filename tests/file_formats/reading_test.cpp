#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include "formats/decompression.hpp"
#include "sources/filesystem/filesystem.hpp"
#include "tests/file_formats/tables.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"
#include "weir/format.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

/// Adds a frame to the file, in the compression that its name asks for.
void append_compressed(const std::string& path, const std::string& text, bool is_new = false) {
  if (path.ends_with(".gz")) {
    gzFile file = gzopen(path.c_str(), is_new ? "wb1" : "ab1");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return;
  }
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  write_file(path, (is_new ? "" : read_file(path)) + packed);
}

std::string csv_rows(int first, int end) {
  std::string text;
  for (int n = first; n < end; ++n) text += fmt::format("{},\"two\nlines {:0100}\"\n", n, n);
  return text;
}

constexpr std::string_view partitioned = "(n INT, `day` DATE, region STRING) PARTITIONED BY (`day`, region)";

/// Every file that a query should pass over is unreadable.
void write_partitions(const TemporaryFolder& folder) {
  write_file(folder / "day=2025-03-01/region=eu/a", "1\n");
  write_file(folder / "day=2025-03-01/region=us/a", "bad\n");
  write_file(folder / "day=2025-03-02/region=e%2Fu/a", "2\n");
  write_file(folder / "day=2025-03-02/region=__DEFAULT_PARTITION__/a", "3\n");
  write_file(folder / "day=2025-04-01/region=eu/a", "bad\n");
}

}  // namespace

TEST_CASE("a long header is skipped whole, though it has an early line break") {
  const TemporaryFolder folder;
  const std::string path = folder / "rows.csv";
  write_file(path, "\"two\nlines\"," + std::string(2 * Decoder::head_size, 'x') + "\na,b\n");
  CHECK(run_sql(file_table("t", "(s STRING, u STRING)", path, "csv") +
                "SELECT * FROM t /*+ OPTIONS('csv.ignore-first-line' = 'true') */")
            .table() == Lines{"a,b"});
}

TEST_CASE("gzip is read however its bytes come, and no damage or cut goes unseen") {
  const TemporaryFolder folder;
  append_compressed(folder / "one.gz", csv_rows(0, 50), true);
  std::string frame = read_file(folder / "one.gz");
  constexpr char has_extra_field_and_name = 4 + 8;
  frame[3] = has_extra_field_and_name;
  frame.insert(10, "\3\0xyzrows.csv", sizeof "\3\0xyzrows.csv");
  append_compressed(folder / "none.gz", "", true);
  const size_t piece = GENERATE(1, 2, 7, 13, 100'000);
  const auto read = [piece](std::string_view rest) {
    const ByteStream text = decompressed("rows.gz", [&](std::span<char> room) {
      const size_t size = rest.copy(room.data(), std::min(piece, room.size()));
      rest.remove_prefix(size);
      return size;
    });
    std::string all;
    std::array<char, 300> room{};
    while (const size_t size = text(room)) all.append(room.data(), size);
    return all;
  };
  CHECK(read(frame + read_file(folder / "none.gz") + frame) == csv_rows(0, 50) + csv_rows(0, 50));
  for (size_t size = 1; size < frame.size(); ++size)
    CHECK_THROWS_WITH(read(frame + frame.substr(0, size)), Contains("cut short"));
  for (const std::string& other : {std::string{"n,text\n1,plain words\n"}, std::string{"1\n"}, frame + "\n",
                                   frame.substr(0, 3) + '\x2c' + frame.substr(4)})
    CHECK_THROWS_WITH(read(other), Contains("not gzip"));
  for (const size_t from_end : {1, 5, 40}) {
    std::string damaged = frame;
    ++damaged[damaged.size() - from_end];
    CHECK_THROWS(read(damaged));
  }
}

TEST_CASE("a compressed file is read through all its frames, resumed at any chunk, and blamed by its line") {
  const TemporaryFolder folder;
  const std::string path = folder / GENERATE("rows.csv.gz", "rows.zst");
  append_compressed(path, "n,text\n" + csv_rows(0, 18'000), true);
  append_compressed(path, csv_rows(18'000, 30'000));
  const std::string query =
      file_table("t", "(n BIGINT, text STRING)", path, "csv") + "SELECT COUNT(*), SUM(n) FROM t";
  CHECK(run_sql(query).table() == Lines{"30000,449985000"});

  const Source source =
      filesystem_source({.columns = {{"n", Type::bigint()}, {"text", Type::string()}},
                         .options = {{"path", path}, {"format", "csv"}},
                         .formats = std::make_shared<FormatRegistry>(FormatRegistry::built_in())})
          .scan({});
  int64_t next = 0;
  for (Chunk chunk; !chunk.ends_split;) {
    chunk = source.make_reader({})->open({path, chunk.position})->fetch().value();
    const Batch batch = chunk.decode();
    REQUIRE(batch.column(0).at<int64_t>(0) == next);
    CHECK(batch.size() < 10'000);
    next += batch.size();
  }
  CHECK(next == 30'000);

  const std::string sound = read_file(path);
  append_compressed(path, "x,y\n");
  CHECK_THAT(sql_error(query), Contains(path + ", line 60002: column `n`"));
  write_file(path, sound.substr(0, sound.size() - 3));
  CHECK_THAT(sql_error(query), Contains(path + ": the compressed file is cut short"));
  write_file(path, "1,plain text\n");
  CHECK_THAT(sql_error(query), Contains("is damaged, or not"));
}

TEST_CASE("a CSV file in another encoding is read once that is named, header and all") {
  const TemporaryFolder folder;
  const auto query = [&](std::string_view options) {
    return file_table("t", "(`år` INT, sted STRING)", folder / "in", "csv", options) + "SELECT * FROM t";
  };
  write_file(folder / "in", "Sted;\xC5R\r\nTroms\xF8;2025\r\n");
  CHECK_THAT(sql_error(query("")), Contains("is not UTF-8") && Contains("'csv.charset'"));
  CHECK(run_sql(query(", 'csv.charset' = 'windows-1252'")).table() == Lines{"2025,Tromsø"});
  write_file(folder / "in", "\xEF\xBB\xBFSted;ÅR\r\nTromsø;2025\r\n");
  CHECK(run_sql(query(", 'csv.charset' = 'windows-1252'")).table() == Lines{"2025,Tromsø"});

  std::string wide = "\xFF\xFE";
  for (int line = 0; line <= 20'000; ++line) {
    for (const char byte : std::string_view{line == 0 ? "Sted\t\xC5R\r\n" : "Troms\xF8\t2025\r\n"})
      wide += {byte, '\0'};
  }
  write_file(folder / "in", wide);
  CHECK_THAT(sql_error(query("")), Contains("is UTF-16 text") && Contains("'csv.charset' = 'UTF-16'"));
  CHECK((run_sql(query(", 'csv.charset' = 'UTF-16'")).table() == Lines(20'000, "2025,Tromsø")));
  write_file(folder / "in", wide.substr(2));
  CHECK_THAT(sql_error(query("")), Contains("is UTF-16 text") && Contains("'csv.charset' = 'UTF-16LE'"));
  CHECK(run_sql(query(", 'csv.charset' = 'UTF-16LE'")).table().size() == 20'000);
  write_file(folder / "in", wide + 'x');
  CHECK_THAT(sql_error(query(", 'csv.charset' = 'UTF-16'")),
             Contains("the end of the file is not UTF-16 text"));
}

TEST_CASE("a JSON array must be closed, however its file is read") {
  const TemporaryFolder folder;
  std::string text = "[";
  for (int n = 0; n < 50'000; ++n) text += fmt::format("{}\n  {{\"n\": {}}}", n == 0 ? "" : ",", n);
  const auto query = [&](std::string_view name) {
    return file_table("t", "(n INT)", folder / name, "json") + "SELECT COUNT(*) FROM t";
  };
  write_file(folder / "cut", text);
  append_compressed(folder / "cut.gz", text, true);
  append_compressed(folder / "whole.gz", text + "\n]\n", true);
  for (const char* name : {"cut", "cut.gz"})
    CHECK_THAT(sql_error(query(name)), Contains("line 50001: the file ends before its array is closed"));
  CHECK(run_sql(query("whole.gz")).table() == Lines{"50000"});
}

TEST_CASE("paths in the manner of other programs get a hint") {
  const TemporaryFolder folder;
  write_file(folder / "k=__HIVE_DEFAULT_PARTITION__/a.csv", "1\n");
  const auto query = [&](const std::string& path, std::string_view options = "") {
    return file_table("t", "(n INT, k INT) PARTITIONED BY (k)", path, "csv", options) + "SELECT * FROM t";
  };
  CHECK_THAT(sql_error(query(folder / "*/*.csv")), Contains("'source.path.regex-pattern'"));
  CHECK_THAT(sql_error(query(folder.path())), Contains("'partition.default-name'"));
  CHECK(run_sql(query(folder.path(), ", 'partition.default-name' = '__HIVE_DEFAULT_PARTITION__'")).table() ==
        Lines{"1,"});
}

TEST_CASE("a table is not written so that it would miss its own rows") {
  const TemporaryFolder folder;
  CHECK(run_sql(file_table("t", "(n INT, _part STRING) PARTITIONED BY (_part)", folder / "parts", "csv") +
                "INSERT INTO t VALUES (1, 'a'); SELECT * FROM t")
            .table() == Lines{"1,a"});
  CHECK_THAT(
      sql_error(file_table("t", "(n INT)", folder / "rows", "csv", ", 'csv.ignore-first-line' = 'true'") +
                "INSERT INTO t VALUES (1)"),
      Contains("cannot write with 'csv.ignore-first-line'"));
}

TEST_CASE("CSV is written in the charset that it is read in") {
  const TemporaryFolder folder;
  const auto table = [&](const std::string& charset) {
    return file_table("t", "(s STRING)", folder / "rows", "csv", ", 'csv.charset' = '" + charset + "'");
  };
  CHECK(run_sql(table("windows-1252") + "INSERT INTO t VALUES ('Tromsø'), ('€'); SELECT * FROM t").table() ==
        Lines{"Tromsø", "€"});
  CHECK_THAT(sql_error(table("windows-1252") + "INSERT INTO t VALUES ('北京')"), Contains("cannot convert"));
  CHECK_THAT(sql_error(table("UTF-16") + "INSERT INTO t VALUES ('a')"), Contains("but not written"));
}

TEST_CASE("a text file in a compression that weir lacks is refused by name") {
  const TemporaryFolder folder;
  write_file(folder / "rows/part.snappy", "a\n");
  CHECK_THAT(sql_error(file_table("t", "(s STRING)", folder / "rows", "csv") + "SELECT * FROM t"),
             Contains("is compressed as .snappy"));
}

TEST_CASE("a comma that may separate thousands is refused, until the decimal separator is named") {
  const TemporaryFolder folder;
  write_file(folder / "in", "n;x\n1;1,200\n");
  const auto query = [&](std::string_view options) {
    return file_table("t", "(n INT, x DOUBLE)", folder / "in", "csv", options) + "SELECT x FROM t";
  };
  CHECK_THAT(sql_error(query("")), Contains("'csv.decimal-separator' = ','"));
  CHECK(run_sql(query(", 'csv.decimal-separator' = ','")).table() == Lines{"1.2"});
}

TEST_CASE("partitions that a condition rules out are not read") {
  const TemporaryFolder folder;
  write_partitions(folder);
  const auto rows = [&](const std::string& condition) {
    return run_sql(file_table("t", partitioned, folder.path(), "csv") + "SELECT n FROM t WHERE " + condition)
        .table();
  };
  CHECK(rows("`day` = '2025-03-02'") == Lines{"2", "3"});
  CHECK(rows("`day` < DATE '2025-04-01' AND region IN ('eu', 'e/u') AND n > 1") == Lines{"2"});
  CHECK(rows("region IS NULL OR (region = 'eu' AND MONTH(`day`) = 3)") == Lines{"1", "3"});
  CHECK(rows("UPPER(region) LIKE 'E_U'") == Lines{"2"});
  CHECK(rows("region = 'nowhere'").empty());
  // The cast would fail in partitions that the other condition rules out.
  CHECK(rows("region IS NULL AND CAST(COALESCE(region, '1') AS INT) = 1") == Lines{"3"});
  CHECK_THROWS_WITH(rows("region = 'eu' OR n = 2"), Contains("cannot read 'bad'"));
}

TEST_CASE("partitions are pruned under a watermark too") {
  const TemporaryFolder folder;
  write_partitions(folder);
  const std::string table =
      file_table("t",
                 "(n INT, `day` DATE, region STRING, ts AS CAST(`day` AS TIMESTAMP(3)), WATERMARK FOR ts AS "
                 "ts) PARTITIONED BY (`day`, region)",
                 folder.path(), "csv");
  CHECK(
      run_sql(table + "SELECT SUM(n) FROM t WHERE `day` = '2025-03-02' GROUP BY TUMBLE(ts, INTERVAL '1' DAY)")
          .table() == Lines{"5"});
}

TEST_CASE("a monitored folder is pruned, and its new partitions are found") {
  const TemporaryFolder folder;
  write_partitions(folder);
  const std::string table =
      file_table("t", partitioned, folder.path(), "csv", ", 'source.monitor-interval' = '5 ms'");
  const SqlResult result = run_sql(table + "SELECT n FROM t WHERE region = 'eu' AND MONTH(`day`) = 3", {},
                                   [&](const SqlResult& so_far) {
                                     if (so_far.changes.size() == 1) {
                                       write_file(folder / "day=2025-03-09/region=us/a", "bad\n");
                                       write_file(folder / "day=2025-03-09/region=eu/a", "4\n");
                                     }
                                     return so_far.changes.size() == 2;
                                   });
  CHECK(result.table() == Lines{"1", "4"});
}

}  // namespace weir::test
