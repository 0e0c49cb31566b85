#include <catch2/catch.hpp>

#include "tests/formats/decoding.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/generated_docs.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using namespace std::string_view_literals;

Schema sales() { return {{"id", Type::integer()}, {"city", Type::string()}, {"price", Type::decimal(6, 2)}}; }

Decoding with_metadata(const std::string& format, const Options& options = {}) {
  const Schema columns{{"id", Type::integer()}};
  return {format,
          columns,
          options,
          {.metadata = FormatRegistry::built_in().decoding({format}, columns).metadata}};
}

}  // namespace

TEST_CASE("a bad value is named with its record and column") {
  CHECK(Decoding{"csv", sales()}.file_error("1,a,2\n2,b,dear\n") ==
        "at 6: column `price`: cannot read 'dear' as DECIMAL(6, 2); ");
  const Schema nested{{"a", Type::array(Type::row({{"n", Type::tinyint()}}))}};
  CHECK_THAT((Decoding{"json", nested}.file_error("{\"a\":[{},{}]}\n{\"a\":[{\"n\":300}]}\n{\"a\":[{}]}")),
             Contains("at 14: column `a.n`: cannot read '300' as TINYINT"));
  CHECK_THAT((Decoding{"csv", sales()}.file_error("1,a,12345.5\n")), Contains("12345.5"));
  CHECK(Decoding{"csv", sales(), {}, {.overflow_is_null = true}}.file("1,a,12345.5\n") == "+I 1 a NULL");
}

TEST_CASE("malformed records are refused with their cause") {
  Decoding csv{"csv", sales()};
  CHECK_THAT(csv.file_error("1,\"a,2\n2,b,3\n"), Contains("at 0: a quote is never closed"));
  CHECK_THAT(csv.file_error("1,\"a\"b,2\n"), Contains("text follows a closing quote"));
  CHECK_THAT(csv.file_error("1,a,2\n2,Z\xFCrich,3\n"), Contains("at 6") && Contains("csv.charset"));
  CHECK_THAT(csv.file_error("no,town,cost\n1,a,2\n"), Contains("csv.ignore-first-line"));
  CHECK_THAT(csv.file_error("1;a;2,50\n2;b;1.200\n"), Contains("'1.200'") && Contains("decimal commas"));
  CHECK_THAT(csv.file_error("1\ta\t1,200\n"), Contains("'1,200'"));
  CHECK_THAT(csv.file_error("\x1F\x8B\x08"), Contains("gzip"));

  Decoding json{"json", sales()};
  CHECK_THAT(json.file_error(R"({"id":1} {"id":2})"), Contains("more follows the record"));
  CHECK_THAT(json.file_error(R"({"id":1,"skipped":"\q"})"), Contains("invalid escape"));
  CHECK_THAT(json.file_error("{\"id\":1,\"x\":\"a\"}\n{\"id\":1,\"x\":\"\xFF\"}"), Contains("not UTF-8"));
  CHECK_THAT(json.file_error("[\n {\"id\": 1},\n {\"id\": 2"), Contains("at 15"));
  CHECK_THAT(json.file_error("{\"x\":" + std::string(9999, '[') + std::string(9999, ']') + '}'),
             Contains("nested"));
}

TEST_CASE("options settle what a CSV file leaves open") {
  CHECK(Decoding{"csv", sales(), {{"charset", "windows-1252"}}}.file("2,Z\xFCrich,3\n") ==
        "+I 2 Zürich 3.00");
  CHECK(Decoding{"csv", sales(), {{"ignore-first-line", "true"}}}.file("no,town,cost\n1,a,2\n") ==
        "+I 1 a 2.00");
  const Schema day{{"day", Type::date()}};
  CHECK(Decoding{"csv", day, {{"date-format", "dd/MM/yyyy"}}}.file("03/04/2025\n3.4.2025") ==
        "+I 2025-04-03 | +I 2025-04-03");
  CHECK(Decoding{"csv", day, {{"date-format", "MM/dd/yyyy"}}}.file("03/04/2025") == "+I 2025-03-04");
  CHECK_THROWS_WITH((Decoding{"csv", day, {{"charset", "UTF-16"}}}), Contains("extends ASCII"));
}

TEST_CASE("a header may have more columns, and decides whether bare delimiters are a row") {
  Decoding csv{"csv", sales()};
  CHECK(csv.file("Price,note,ID,City\n2,x,1,a\n,,,\n") == "+I 1 a 2.00");
  CHECK(csv.file("id, city, price\n1, \"a, b\", 2\n3, c, 4") == "+I 1 a, b 2.00 | +I 3 c 4.00");
  CHECK(Decoding{"csv", {{"a", Type::string()}, {"b", Type::string()}}}.file("a,b\n1,2") == "+I 1 2");
  CHECK(csv.file("1,a,2\n,,\n") == "+I 1 a 2.00 | +I NULL  NULL");
}

TEST_CASE("a first line that names only some columns is refused, until an option says what it is") {
  const Schema people{{"name", Type::string()}, {"city", Type::string()}};
  const std::string_view text = "Name,Town\nida,oslo\n";
  CHECK_THROWS_WITH((Decoding{"csv", people}.file(text)),
                    Contains("has 'Town' in the place of the column `city`"));
  CHECK(Decoding{"csv", people, {{"ignore-first-line", "true"}}}.file(text) == "+I ida oslo");
  CHECK(Decoding{"csv", people, {{"ignore-first-line", "false"}}}.file(text) == "+I Name Town | +I ida oslo");
  CHECK(Decoding{"csv", people}.file("name,oslo\nname,rome\n") == "+I name oslo | +I name rome");
  CHECK(Decoding{"csv", people}.file("name,7\n") == "+I name 7");
}

TEST_CASE("indented JSON is cut between its records") {
  const std::string_view text = "[\n  {\"id\": 1,\n   \"city\": \"} \\\" {\"},\n  {\"id\": 2}\n]\n";
  for (size_t size = 1; size < text.size(); ++size) {
    CHECK(Decoding{"json", sales()}.file(text, size) == "+I 1 } \" { NULL | +I 2 NULL NULL");
  }
}

TEST_CASE("a JSON array that stops between its records is refused, wherever it is cut into stretches") {
  const std::string text = "[\n{\"id\": 1},\n{\"id\": 2}";
  for (size_t size = 1; size <= text.size() + 2; ++size) {
    for (const char* ending : {"", "\n", ",\n"})
      CHECK_THROWS_WITH((Decoding{"json", sales()}.file(text + ending, size)),
                        Contains("before its array is closed"));
    CHECK(Decoding{"json", {{"id", Type::integer()}}}.file(text + "]\n{\"id\": 3}\n", size) ==
          "+I 1 | +I 2 | +I 3");
  }
}

TEST_CASE("messages give any number of rows, and bad ones are counted") {
  Decoding json{"json", {{"id", Type::integer()}}, {{"ignore-parse-errors", "true"}}};
  CHECK(json.messages({R"([{"id":1},{"id":2}])", std::nullopt, R"({"id":{"a":3})", "}", "{\n\"id\":4}"}) ==
        "+I 1 | +I 2 | +I 4");
  CHECK(json.origins() == std::vector<RowIndex>{0, 0, 4});
  CHECK(json.dropped() == 2);

  Decoding csv{"csv", sales()};
  CHECK(csv.messages({"1,a,2", std::nullopt, "3,\"b\",4\n"}) == "+I 1 a 2.00 | +I 3 b 4.00");
  CHECK(csv.origins() == std::vector<RowIndex>{0, 2});
}

TEST_CASE("raw numbers have a byte order, and NULL is a null payload") {
  const Schema columns{{"n", Type::smallint()}};
  const EncodedRows rows = encoded("raw", columns, changelog(types_of(columns), "+I -2 | +I NULL | +I 258"));
  CHECK(rows.message(0) == "\xFF\xFE"sv);
  CHECK(!rows.message(1));
  CHECK(rows.message(2) == "\x01\x02"sv);
  CHECK(Decoding{"raw", columns, {{"endianness", "little-endian"}}}.messages({"\xFE\xFF", std::nullopt}) ==
        "+I -2 | +I NULL");
  CHECK_THROWS_WITH((Decoding{"raw", columns}.messages({"abc"})), Contains("takes 2 bytes, not 3"));
}

TEST_CASE("changelog-json keeps every kind of change") {
  const Schema columns{{"id", Type::integer()}};
  const std::string changes = "+I 1 | -U 1 | +U 2 | -D 2";
  const EncodedRows rows = encoded("changelog-json", columns, changelog(types_of(columns), changes));
  CHECK(rows.message(1) == R"({"data":{"id":1},"op":"-U"})");
  CHECK(Decoding{"changelog-json", columns}.file(rows.lines) == changes);
}

TEST_CASE("each row of a Canal update has its own old columns") {
  CHECK(Decoding{"canal-json", sales()}.file(
            R"({"type":"UPDATE","data":[{"id":1,"city":"a","price":1},{"id":2,"city":"b","price":2}],)"
            R"("old":[{"city":"x"},{"price":9}]})") ==
        "-U 1 x 1.00 | +U 1 a 1.00 | -U 2 b 9.00 | +U 2 b 2.00");
}

TEST_CASE("changelog formats have metadata") {
  const std::string change =
      R"({"op":"c","after":{"id":1},"ts_ms":7,"source":{"db":"d","table":"t","ts_ms":5}})";
  CHECK(with_metadata("debezium-json").messages({std::nullopt, change}) ==
        "+I 1 NULL 7 5 d NULL t {db=d, table=t, ts_ms=5}");
  CHECK(with_metadata("debezium-json", {{"schema-include", "true"}})
            .file(R"({"schema":{"a": 1},"payload":)" + change + '}') ==
        R"(+I 1 {"a":1} 7 5 d NULL t {db=d, table=t, ts_ms=5})");
  CHECK(with_metadata("canal-json")
            .file(R"({"type":"DELETE","data":[{"id":"1"}],"database":"d","table":"t","sqlType":{"id":4},)"
                  R"("pkNames":["id"],"ts":7,"es":5})") == "-D 1 d t {id=4} [id] 7 5");
  CHECK(with_metadata("maxwell-json").file(R"({"type":"insert","data":{"id":1},"database":"d","ts":7})") ==
        "+I 1 d NULL NULL 7000");
}

TEST_CASE("the page on formats lists their options") {
  const FormatRegistry registry = FormatRegistry::built_in();
  for (const Format& format : registry.formats()) {
    if (!format.name.ends_with("-json")) check_generated_block("formats.md", format.name, format.reference);
  }
}

}  // namespace weir::test
