// JSON and the changelog formats. What the fast path reads must be what simdjson reads.
#include <array>

#include <fmt/core.h>

#include "tests/fuzz/table_file.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/changelog.hpp"

namespace weir::fuzz {
namespace {

constexpr auto formats = std::to_array<std::string_view>(
    {"json", "canal-json", "changelog-json", "debezium-json", "maxwell-json"});

/// A new decoder knows no shapes, so it gives its one record to simdjson.
std::string read_by_parser(const TableFile& file) {
  std::string rows;
  uint64_t dropped = 0;
  for (const Message& line : file.lines()) {
    test::Decoding decoder = file.decoding();
    rows = test::joined(rows, decoder.messages({line}));
    dropped += decoder.dropped();
  }
  return fmt::format("{}; {} dropped", rows, dropped);
}

std::string read_by_shapes(const TableFile& file) {
  test::Decoding decoder = file.decoding();
  // After this, the first record of each shape takes the fast path too.
  unless_refused([&] { return decoder.messages(file.lines()); });
  const uint64_t dropped_before = decoder.dropped();
  const std::string rows = decoder.messages(file.lines());
  return fmt::format("{}; {} dropped", rows, decoder.dropped() - dropped_before);
}

}  // namespace

void run(std::string_view input) {
  const std::optional<TableFile> file = TableFile::parse(input, formats);
  if (!file) return;
  require_same("the parser and the fast path",
               unless_refused([&] { return read_by_parser(*file); }).value_or("refused"),
               unless_refused([&] { return read_by_shapes(*file); }).value_or("refused"));
  file->require_same_wherever_cut();
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs = TableFile::from_cases(formats);
  for (std::string input : std::vector{inputs})
    inputs.push_back(input.insert(input.find('\n'), " ignore-parse-errors=true"));
  inputs.emplace_back("json\nROW<n INT, s STRING>\n[\n  {\"N\": 1,\n   \"s\": \"}\"},\n  {\"n\": 2}\n]\n");
  inputs.emplace_back("json\nROW<n INT, s STRING>\n{\n  \"n\": 1\n}\n{\n  \"s\": \"\\\"\\u00e9\"\n}\n");
  return inputs;
}

}  // namespace weir::fuzz
