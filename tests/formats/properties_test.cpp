#include <array>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/formats/decoding.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/random.hpp"
#include "weir/column_builder.hpp"

namespace weir::test {
namespace {

std::string_view draw_one(std::initializer_list<std::string_view> choices) {
  return choices.begin()[draw(0, std::ssize(choices) - 1)];
}

std::string draw_scalar() {
  switch (draw(0, 4)) {
    case 0: return std::to_string(draw(0, 999'999'999'999) >> draw(0, 40));
    case 1: return '"' + std::string(draw(0, 130), 'x') + '"';
    case 2: return fmt::format("\"2025-03-14 18:30:{:02}.{:03}\"", draw(0, 61), draw(0, 999));
    default:
      return std::string{
          draw_one({"null", "true", "false", "0", "-0", "-17", "1.5", "2e3", "-1.0E-2", "007", "1.",
                    R"("é😀")", R"("a\"b")", R"("\u00e9")", R"("12")", "[]", "{}", "[1]"})};
  }
}

void mutate(std::string& record) {
  const auto at = static_cast<size_t>(draw(0, std::ssize(record) - 1));
  const std::string_view bytes = draw_one(
      {"", "\"", "\\", ",", ":", "{", "}", "[", "]", " ", "\t", "\r", "\x01", "\xC3", "0", "e", ".", "-"});
  record.replace(at, draw(0, 1), bytes);
}

/// One of a few shapes, now and then damaged.
std::string draw_record() {
  std::string record{draw_one({R"({"n":?,"s":?,"ts":?,"other":?})",
                               R"({"n":?,"r":{"d":?,"unused":?},"a key that is rather long":[?,{"n":?}]})",
                               R"( { "s" : ? , "r" : null , "n" : ? } )", R"({"n":?,"n":?,"list":[?,?]})"})};
  for (size_t hole = 0; (hole = record.find('?')) != std::string::npos;)
    record.replace(hole, 1, draw_scalar());
  for (int64_t faults = draw(-3, 2); faults > 0; --faults) mutate(record);
  return record;
}

Decoding lenient_json() {
  const Schema columns{{"n", Type::bigint()},
                       {"s", Type::string()},
                       {"ts", Type::timestamp(3)},
                       {"r", Type::row({{"d", Type::float64()}, {"unused", Type::integer()}})},
                       {"list", Type::array(Type::integer())}};
  ScanRequest request;
  request.columns.fields = {{}, {}, {}, {.fields = {{}, {.used = false}}}, {}};
  return {"json", columns, {{"ignore-parse-errors", "true"}}, request};
}

}  // namespace

TEST_CASE("JSON records read by their shape give what the parser gives") {
  check_property([] {
    std::vector<std::string> records(draw(1, 60));
    std::string lines = "{}\n";
    std::string expected;
    uint64_t dropped = 0;
    for (std::string& record : records) {
      lines += (record = draw_record()) + '\n';
      // A new decoder knows no shapes.
      Decoding parser = lenient_json();
      expected = joined(expected, parser.messages({record}));
      dropped += parser.dropped();
    }
    Decoding shapes = lenient_json();
    require_equal(shapes.messages({records.begin(), records.end()}), expected, lines);
    require_equal(shapes.file(lines, draw(50, 5000)), joined("+I NULL NULL NULL NULL NULL", expected), lines);
    require_equal(std::to_string(shapes.dropped()), std::to_string(2 * dropped), lines);
  });
}

TEST_CASE("malformed CSV gives the same rows wherever it is cut") {
  check_property([] {
    std::string text;
    for (int64_t parts = draw(0, 200); parts > 0; --parts) {
      text += draw_one({"1", "a", ",", ",", ";", "\"", "\\", "\n", "\n", "\r", " ", "#", "\xFF"});
    }
    const Schema columns{
        {"n", Type::integer()}, {"text", Type::string()}, {"list", Type::array(Type::integer())}};
    const Options options{{"ignore-parse-errors", "true"},
                          {"escape-character", "\\"},
                          {"allow-comments", draw_bool() ? "true" : "false"}};
    require_equal(Decoding{"csv", columns, options}.file(text, draw(1, 40)),
                  Decoding{"csv", columns, options}.file(text), text);
  });
}

TEST_CASE("any text is read back as it was written, wherever a file is cut") {
  check_property([] {
    const Schema columns{{"first", Type::string()}, {"second", Type::string()}};
    const auto size = static_cast<RowIndex>(draw(1, 20));
    std::vector<Column> values;
    for (const Field& field : columns) {
      ColumnBuilder column{field.type, size};
      for (RowIndex row = 0; row < size; ++row) {
        std::string text;
        for (int64_t parts = draw(0, 8); parts > 0; --parts) {
          text += draw_one({"a", "0123456789ab", ",", ";", "\"", "\\", "\n", "\r\n", " ", "#", "é", "😀"});
        }
        column.set_text(row, text);
      }
      values.push_back(std::move(column).finish());
    }
    const Batch batch{values, Selection::all(size)};

    const std::array<FormatChoice, 4> formats{
        {{"json"},
         {"csv"},
         {"csv", {}, {{"escape-character", "\\"}, {"allow-comments", "true"}, {"field-delimiter", "\\t"}}},
         {"csv", {}, {{"field-delimiter", ";"}, {"quote-character", "'"}}}}};
    for (const auto& [name, span, options] : formats) {
      const std::string lines = encoded(name, columns, batch, options).lines;
      require_equal(Decoding{name, columns, options}.file(lines, draw(1, 200)), text_of(batch), lines);
    }
  });
}

}  // namespace weir::test
