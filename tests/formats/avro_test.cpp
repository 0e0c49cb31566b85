#include <catch2/catch.hpp>

#include "formats/avro/schema.hpp"
#include "tests/formats/decoding.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using namespace std::string_view_literals;

/// Flink 2.2.0 wrote these files, with the rows of tests/connectors/flink/sample.sql.
std::string container(const std::string& codec) {
  return read_file(project_path("tests/formats/avro/" + codec + ".avro"));
}

Schema some_columns() {
  return {{"price", Type::decimal(6, 2)},
          {"id", Type::bigint()},
          {"list", Type::array(Type::integer())},
          {"added", Type::string()}};
}

}  // namespace

TEST_CASE("an Avro list may come in blocks, with or without their sizes") {
  Decoding lists{"avro", {{"a", Type::array(Type::integer().not_null()).not_null()}}};
  CHECK(lists.messages({"\4\2\4\1\2\6\0"sv, std::nullopt, "\0"sv}) == "+I [1, 2, 3] | +I []");
  CHECK(lists.origins() == std::vector<RowIndex>{0, 2});
}

TEST_CASE("bad Avro data is named with its message") {
  const auto decode = [](const Type& type, std::string_view bytes) {
    return Decoding{"avro", {{"a", type}}}.messages({"\0"sv, bytes});
  };
  CHECK_THROWS_WITH(decode(Type::string(), "\2\6ab"), "at 1: the Avro data ends too soon");
  CHECK_THROWS_WITH(decode(Type::string(), "\2\1"), Contains("ends too soon"));
  CHECK_THROWS_WITH(decode(Type::string(), "\2\2\xFF"), Contains("is not UTF-8 text"));
  CHECK_THROWS_WITH(decode(Type::string(), "\4"), Contains("picks a branch"));
  CHECK_THROWS_WITH(decode(Type::tinyint(), "\2\x80\2"), Contains("column `a`: the value is out of range"));
  CHECK_THROWS_WITH(decode(Type::date(), "\2\xFE\xFF\xFF\xFF\x0F"), Contains("out of range for DATE"));
  CHECK_THROWS_WITH(decode(Type::timestamp(3), "\2\xFE\xFF\xFF\xFF\xFF\xFF\xFF\x0F"),
                    Contains("out of range"));
  CHECK_THROWS_WITH(decode(Type::decimal(2, 0), "\2\2\x64"), Contains("out of range for DECIMAL(2, 0)"));
  CHECK_THROWS_WITH(decode(Type::array(Type::integer()), "\2\xFE\xFF\xFF\xFF\x0F"),
                    Contains("ends too soon"));
  CHECK_THROWS_WITH(decode(Type::timestamp(6), ""), Contains("Avro cannot hold TIMESTAMP(6)"));
  CHECK_THROWS_WITH(decode(Type::timestamp_ltz(3), ""), Contains("Avro cannot hold TIMESTAMP_LTZ(3)"));
}

TEST_CASE("an Avro file is read by the names in its own schema") {
  const std::string file = container(GENERATE("null", "deflate", "snappy"));
  const size_t stretch_size = GENERATE(7, 100'000);
  CHECK(Decoding{"avro", some_columns()}.file(file, stretch_size) ==
        "+I 1.28 1 [1, 1] NULL | +I -1.28 2 [2, NULL] NULL | +I 100.00 3 [3, 3] NULL");
  CHECK_THAT((Decoding{"avro", some_columns()}.file_error(file.substr(0, file.size() - 20))),
             Contains("ends too soon"));
}

TEST_CASE("a damaged Avro file is refused") {
  std::string file = container("snappy");
  ++file[file.size() - 30];
  CHECK_THAT((Decoding{"avro", some_columns()}.file_error(file)), Contains("is damaged"));
  CHECK_THAT((Decoding{"avro", some_columns()}.file_error("1,2")), Contains("not an Avro container file"));
}

TEST_CASE("an Avro schema that contains itself, or doubles at each level, is refused") {
  CHECK_THROWS_WITH(
      avro::parse_schema(R"({"type": "record", "name": "a", "fields": [{"name": "f", "type": "a"}]})"),
      Contains("contains itself"));
  std::string schema = R"({"type": "record", "name": "r", "fields": []})";
  for (std::string name = "r"; name.size() < 40; name += 'r') {
    schema.insert(0, R"({"type": "record", "name": "r)" + name + R"(", "fields": [{"name": "a", "type": )");
    schema += R"(}, {"name": "b", "type": ")" + name + R"("}]})";
  }
  CHECK_THROWS_WITH(avro::parse_schema(schema), Contains("past the limit"));
}

}  // namespace weir::test
