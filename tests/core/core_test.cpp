#include <catch2/catch.hpp>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/hex.hpp"
#include "core/short_bytes.hpp"
#include "core/time_text.hpp"
#include "core/utf8.hpp"
#include "tests/support/changelog.hpp"
#include "weir/options.hpp"
#include "weir/time_zone.hpp"

namespace weir::test {
namespace {

struct ServerOptions {
  std::string host;
  int port = 80;
  Duration timeout{2000};
  std::optional<FormatChoice> format;

  void declare(OptionTable& table) {
    table.add("host", host).required();
    table.add("port", port).at_most(65535);
    table.add("timeout", timeout).alias("wait").doc("How long.");
    table.add_format("key.format", format);
  }
};

std::string refusal(const Options& options) {
  try {
    read_options<ServerOptions>(options);
  } catch (const Error& error) {
    return error.report();
  }
  return "accepted";
}

Millis local(std::string_view text) { return parse_timestamp(text, 3).value().millis; }

}  // namespace

TEST_CASE("bytes of every short size are copied, compared and referred to exactly") {
  for (std::string text; text.size() < 300; text += static_cast<char>(1 + (text.size() % 127))) {
    CAPTURE(text.size());
    std::string copy(text.size() + 2, '-');
    REQUIRE(copy_bytes(&copy[1], text) == &copy.back());
    REQUIRE(copy == '-' + text + '-');
    const StringRef reference{text};
    REQUIRE(reference.view() == text);
    REQUIRE(reference == StringRef{std::string_view{copy}.substr(1, text.size())});
    REQUIRE((same_bytes(text, reference.view()) && utf8::is_ascii(text)));
    for (size_t place = 0; place < text.size(); ++place) {
      std::string other = text;
      other[place] = '\x80';
      if (same_bytes(text, other) || utf8::is_ascii(other) || reference == StringRef{other}) FAIL(place);
    }
  }
}

TEST_CASE("compacting a batch keeps its changes and marks, and lets go of the rest") {
  std::string text;
  for (int row = 0; row < 100; ++row)
    text = joined(text, fmt::format("@{0} | -D a-rather-long-text-{0}", row));
  const Batch sparse = changelog({Type::string()}, text).select(Selection{{10, 90}});
  const Batch dense = sparse.compact();
  CHECK(text_of(dense) == "-D a-rather-long-text-10 | -D a-rather-long-text-90");
  CHECK(dense.retained_bytes() * 10 < sparse.retained_bytes());
  WatermarkCursor watermarks{dense, start_of_time};
  CHECK(watermarks.at(0) == 10);
  CHECK(watermarks.at(1) == 90);
}

TEST_CASE("hexadecimal digits are read only if there are enough, and nothing else") {
  CHECK(hex::parse("00eFz", 4) == 0xEFU);
  for (const std::string_view text : {"", "a", "-1", "+1", " 1", "1g", "0x"})
    CHECK_FALSE(hex::parse(text, 2));
}

TEST_CASE("a report points at its cause, counting wide characters and escaping controls") {
  const auto script = std::make_shared<Script>(Script{"job.sql", "SELECT 1;\r\nSELECT '河', nope\r\n"});
  const auto begin = static_cast<uint32_t>(script->text.find("nope"));
  CHECK(Error{"bad \x1b[2J"}.at({script, begin, begin + 4}).hint("try again").report() ==
        "error: bad \\x1b[2J\n"
        " --> job.sql:2:13\n"
        "2 | SELECT '河', nope\n"
        "  |              ^^^^\n"
        "hint: try again\n");
}

TEST_CASE("options are read, checked and described from one declaration") {
  const auto options = read_options<ServerOptions>(
      {{"host", "a"}, {"wait", "3 Minutes"}, {"key.format", "csv"}, {"key.csv.x", "y"}});
  CHECK(options.timeout.millis == 180'000);
  CHECK(options.format.value().options.find("x")->value == "y");

  CHECK(refusal({}) == "error: the option 'host' is missing\n");
  CHECK(refusal({{"hots", "a"}}) == "error: unknown option 'hots'\nhint: did you mean `host`?\n");
  CHECK(refusal({{"host", "a"}, {"port", "70000"}}) ==
        "error: 'port' cannot be '70000': expected at most 65535\n");
  CHECK_THAT(options_reference<ServerOptions>(),
             Catch::Contains("| `timeout`, `wait` | `2 s` | How long. |"));
}

TEST_CASE("a zone resolves readings that a change of the clocks skips or repeats") {
  const TimeZone berlin = TimeZone::named("Europe/Berlin");
  CHECK(berlin.to_instant(local("2025-03-30 02:30:00")) == local("2025-03-30 01:30:00"));
  CHECK(berlin.last_instant_until(local("2025-03-30 02:30:00")) == local("2025-03-30 00:59:59.999"));
  CHECK(berlin.to_instant(local("2025-10-26 02:30:00")) == local("2025-10-26 00:30:00"));
  CHECK(berlin.last_instant_until(local("2025-10-26 02:30:00")) == local("2025-10-26 01:30:00"));
  CHECK(TimeZone::named("GMT+05:45").offset_at(0) == 345 * millis_per_minute);
  CHECK_THROWS_WITH(TimeZone::named("Europe/../UTC"), Catch::Contains("unknown time zone"));
}

}  // namespace weir::test
