// Avro's schemas, messages and container files.
#include <array>

#include <fmt/core.h>

#include "formats/avro/schema.hpp"
#include "tests/fuzz/table_file.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {
namespace {

constexpr auto formats = std::to_array<std::string_view>({"avro"});

std::string sized(std::string_view bytes) {
  std::string out;
  size_t zigzag = 2 * bytes.size();
  for (; zigzag >= 0x80; zigzag >>= 7U) out += static_cast<char>(zigzag | 0x80U);
  return out.append(1, static_cast<char>(zigzag)).append(bytes);
}

/// A file of one record, from a line with its schema and then its bytes. In a file as it is stored, a schema
/// could not be changed without its size.
std::string container_of(std::string_view data) {
  const std::string sync(16, '#');
  const std::string schema = sized(take_until('\n', data));
  return "Obj\1\2" + sized("avro.schema") + schema + '\0' + sync + '\2' + sized(data) + sync;
}

}  // namespace

void run(std::string_view input) {
  const std::optional<TableFile> file = TableFile::parse(input, formats);
  if (!file) return;
  const std::string stored = file->data.starts_with('{') ? container_of(file->data) : std::string{file->data};
  unless_refused([&] { return file->decoding().file(stored, 1 + (stored.size() / 3)); });
  unless_refused([&] { return file->decoding().messages({file->data}); });
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const std::string& path : project_files("tests/formats/avro")) {
    inputs.push_back("avro\nROW<price DECIMAL(6, 2), id BIGINT, list ARRAY<INT>>\n" + test::read_file(path));
  }
  // The rows of the JSON files of the SQL cases, if Avro can hold them.
  constexpr auto json = std::to_array<std::string_view>({"json"});
  for (const std::string& input : TableFile::from_cases(json)) {
    std::optional<TableFile> file = TableFile::parse(input, json);
    if (!file || file->data.empty()) continue;
    file->request = {};
    const auto rows = unless_refused([&] {
      return test::encoded("avro", file->columns, file->decoding().batch_of({file->lines().front()}));
    });
    if (!rows || rows->ends.empty()) continue;
    const std::string heading = fmt::format("avro\n{}\n", Type::row(file->columns).to_string());
    inputs.push_back(fmt::format("{}{}", heading, *rows->message(0)));
    inputs.push_back(fmt::format("{}{}\n{}", heading,
                                 avro::derive_schema(file->columns, avro::Timestamps::legacy),
                                 *rows->message(0)));
  }
  inputs.emplace_back(
      "avro timestamp_mapping.legacy=false\nROW<e STRING, f BYTES, t TIMESTAMP_LTZ(3), g DOUBLE>\n"
      R"({"type":"record","name":"r","namespace":"n","fields":[{"name":"e","type":{"type":"enum","name":"e",)"
      R"("symbols":["a","b"]}},{"name":"f","type":{"type":"fixed","name":"x","size":2}},{"name":"s","type":"n.x"},)"
      R"({"name":"t","type":{"type":"long","logicalType":"timestamp-micros"}},{"name":"g","type":["null","int"]}]})"
      "\n\2abcd\x08\2\4");
  return inputs;
}

}  // namespace weir::fuzz
