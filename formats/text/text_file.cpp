#include "formats/text/text_file.hpp"

#include <array>

#include "core/errors.hpp"

namespace weir {
namespace {

/// Two characters of ASCII in UTF-16 are valid UTF-8 as well, with a NUL beside each.
bool starts_as_unmarked_utf16(std::string_view head) {
  const auto is_nul = [head](size_t at) { return head[at] == '\0'; };
  return head.size() >= 4 && is_nul(0) != is_nul(1) && is_nul(0) == is_nul(2) && is_nul(1) == is_nul(3);
}

}  // namespace

size_t text_start(std::string_view head) {
  struct Signature {
    std::string_view start;
    std::string_view kind;
    std::string_view remedy = "save it as plain UTF-8 text";
  };
  constexpr std::string_view name_charset = "save it as UTF-8 or, for CSV, set 'csv.charset' = 'UTF-16'";
  constexpr std::string_view recompress = "compress it with gzip or zstd instead";
  constexpr auto signatures = std::to_array<Signature>({
      {"\xFF\xFE", "UTF-16 text", name_charset},
      {"\xFE\xFF", "UTF-16 text", name_charset},
      {"\x1F\x8B", "compressed with gzip", "end its name with `.gz`"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd", "end its name with `.zst`"},
      {"BZh91AY&SY", "compressed with bzip2", recompress},
      {"\xFD\x37zXZ", "compressed with xz", recompress},
      {"PK\x03\x04", "a zip archive or a workbook"},
      {"PAR1\x15", "a Parquet file", "set 'format' = 'parquet'"},
      {"Obj\x01", "an Avro file", "set 'format' = 'avro'"},
  });
  for (const auto& [start, kind, remedy] : signatures) {
    if (head.starts_with(start)) throw input_error("the file is {}", kind).hint(std::string{remedy});
  }
  if (starts_as_unmarked_utf16(head)) {
    throw input_error("the file is UTF-16 text")
        .hint(fmt::format("save it as UTF-8 or, for CSV, set 'csv.charset' = 'UTF-16{}'",
                          head[0] == '\0' ? "BE" : "LE"));
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return head.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace weir
