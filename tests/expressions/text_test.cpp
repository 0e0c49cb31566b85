#include <string>

#include <catch2/catch.hpp>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/json_text.hpp"
#include "core/regex.hpp"
#include "core/time_text.hpp"
#include "expressions/evaluator.hpp"
#include "expressions/functions/registry.hpp"
#include "expressions/json/json_parser.hpp"
#include "expressions/text/case_mapping.hpp"
#include "expressions/text/like_pattern.hpp"
#include "expressions/text/occurrences.hpp"
#include "expressions/time/date_formatter.hpp"
#include "tests/support/changelog.hpp"

namespace weir::test {
namespace {

/// Every text of up to `length` of these characters.
std::vector<std::string> words_of(const std::vector<std::string>& alphabet, int length) {
  std::vector<std::string> words{""};
  for (size_t first = 0; length > 0; --length) {
    for (const size_t end = words.size(); first < end; ++first) {
      for (const std::string& character : alphabet) words.push_back(words[first] + character);
    }
  }
  return words;
}

/// A text with padding, which is full of a byte that must not be found there.
class Padded {
public:
  Padded(const std::string& text, char decoy) : bytes_{text + std::string(Buffer::padding, decoy)} {}

  std::string_view text() const { return {bytes_.data(), bytes_.size() - Buffer::padding}; }

private:
  std::string bytes_;
};

Timestamp at(std::string_view text) { return *parse_timestamp(text, Type::max_time_precision); }

struct SetClock final : Clock {
  Millis time = 0;

  Millis now() const override { return time; }
};

}  // namespace

TEST_CASE("LIKE agrees with a regular expression on all short texts and patterns", "[text]") {
  const std::vector<std::string> texts = words_of({"a", "é"}, 5);
  for (const std::string& pattern : words_of({"a", "é", "%", "_"}, 5)) {
    const LikePattern like{pattern, ""};
    Regex regex{similar_to_regex(pattern, "")};
    for (const std::string& text : texts) {
      if (like.matches(Padded{text, 'a'}.text()) != regex.find(text)) FAIL(text << " LIKE " << pattern);
    }
  }
}

TEST_CASE("a separator is found wherever it lies in a word or a block", "[text]") {
  for (size_t size = 1; size < 140; ++size) {
    for (const size_t stride : {1, 7, 63, 64, 65}) {
      std::string text(size, '\xAF');
      std::vector<size_t> expected;
      for (size_t i = (size - 1) % stride; i < size; i += stride) text[expected.emplace_back(i)] = '/';
      std::vector<size_t> found;
      const Padded padded{text, '/'};
      Occurrences occurrences{padded.text(), "/"};
      for (size_t place = 0; (place = occurrences.next()) != not_found;) found.push_back(place);
      REQUIRE(found == expected);
    }
  }
}

TEST_CASE("a needle is found wherever it lies in a text, among near misses", "[text]") {
  for (const std::string needle : {"b", "ab", "aXb", "aXXXXXXXXXXXXXXXXXXXXb"}) {
    for (size_t size = 0; size < 170; ++size) {
      for (size_t place = 0; place <= size; ++place) {
        std::string text;
        while (text.size() < size) text += text.size() % 5 < 3 ? 'a' : 'b';
        text.replace(place, needle.size(), needle).resize(size);
        for (const size_t from : {size_t{0}, place / 2, place}) {
          if (find_text(Padded{text, 'b'}.text(), needle, from) != text.find(needle, from))
            FAIL(needle << " in " << text);
        }
      }
    }
  }
}

TEST_CASE("only the letters of ASCII text change case", "[text]") {
  std::string text;
  for (int code = 0; code < 128; ++code) {
    text.insert(text.begin(), static_cast<char>(code));
    TextBuffer out;
    append_upper(out, text);
    append_lower(out, text);
    REQUIRE(out.view() == ascii::upper(text) + ascii::lower(text));
  }
}

TEST_CASE("a whole match tries every alternative", "[text]") {
  Regex regex{"orders|orders-\\d+"};
  CHECK(regex.matches("orders-12"));
  CHECK_FALSE(regex.matches("orders-12x"));
  CHECK_FALSE(Regex{"(*LIMIT_MATCH=1)a"}.is_valid());
}

TEST_CASE("base64 and JSON strings read back as they were written", "[text]") {
  JsonParser parser;
  for (const std::string& word : words_of({"\"", "\\", "\n", "\x1F", "é", "eight by"}, 4)) {
    std::string digits;
    std::string decoded;
    append_base64(digits, word);
    REQUIRE(append_decoded_base64(decoded, digits));
    REQUIRE(decoded == word);

    std::string quoted;
    append_json_string(quoted, word);
    const JsonValue* value = parser.parse(quoted);
    REQUIRE(value != nullptr);
    REQUIRE(value->text == word);
  }
  std::string bytes;
  CHECK_FALSE(append_decoded_base64(bytes, GENERATE("Y", "YQ=", "Y=Q=", " YQ=", "YQ==YQ==")));
}

TEST_CASE("JSON is exactly one value, of bounded depth", "[text]") {
  JsonParser parser;
  for (const char* text : {"", "1,2", "1],[2", "1]", "[1", "{}}", "{\"a\"}", "nul", "1 2", "-", "\"\xFF\""}) {
    CAPTURE(text);
    CHECK(parser.parse(text) == nullptr);
  }
  for (const char* text : {R"({"a":"b":1}})", R"(["a":1]])", R"("a":1])", R"({"a":"x": no },"d":2})"}) {
    CAPTURE(text);
    CHECK(parser.parse(text) == nullptr);
  }
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(parser.parse(nested(JsonParser::max_depth)) != nullptr);
  CHECK(parser.parse(nested(JsonParser::max_depth + 1)) == nullptr);
  CHECK(parser.parse(nested(1'000'000)) == nullptr);
}

TEST_CASE("a formatter's memory of its last result never shows", "[text]") {
  const DatePattern pattern{GENERATE("yyyy-MM-dd", "a", "HH XXX", "mm", "ss.S", "n"),
                            DatePattern::Dialect::java_time};
  const TimeZone zone = TimeZone::named(GENERATE("America/New_York", "Asia/Kathmandu"));
  DateFormatter remembering{pattern};
  for (const Timestamp start : {at("1969-12-31 23:59:59.9"), at("2024-11-03 05:59:59.9")}) {
    Timestamp time = start;
    for (const Millis step :
         {0, 0, 99, 1, -1, 60'000, 900'000, 3'600'000, -3'600'000, 43'200'000, 43'200'000}) {
      time = {time.millis + step, time.nanos + 1};
      CHECK(remembering.format(time, zone) == DateFormatter{pattern}.format(time, zone));
    }
  }
}

TEST_CASE("the clock is read as rows pass, but in batch mode at the start", "[text]") {
  const auto clock = std::make_shared<SetClock>();
  ExprContext context{.clock = clock, .start_time = at("2024-02-29 15:59:59.5").millis};
  context.settings.zone = TimeZone::named("Asia/Shanghai");
  context.settings.batch_mode = GENERATE(false, true);
  std::vector<ExprPtr> calls;
  for (const char* name : {"CURRENT_DATE", "LOCALTIME", "UNIX_TIMESTAMP"}) {
    calls.push_back(builtin_functions().resolve(name, {}, context));
  }
  Evaluator evaluator{calls};

  clock->time = context.start_time + 1000;
  const Batch batch = changelog({Type::integer()}, "+I 1");
  CHECK(text_of(batch.with_columns(evaluator.evaluate(batch))) ==
        (context.settings.batch_mode ? "+I 2024-02-29 23:59:59 1709222400"
                                     : "+I 2024-03-01 00:00:00 1709222400"));
}

}  // namespace weir::test
