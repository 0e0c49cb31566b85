#include "formats/text/text_file.hpp"

#include <array>

#include "core/errors.hpp"

namespace weir {

size_t text_start(std::string_view head) {
  struct Signature {
    std::string_view start;
    std::string_view kind;
  };
  constexpr std::array<Signature, 6> signatures{{{"\xFF\xFE", "UTF-16 text"},
                                                 {"\xFE\xFF", "UTF-16 text"},
                                                 {"\x1F\x8B", "compressed with gzip"},
                                                 {"\x28\xB5\x2F\xFD", "compressed with zstd"},
                                                 {"PK\x03\x04", "a zip archive or a workbook"},
                                                 {"PAR1\x15", "a Parquet file"}}};
  for (const auto& [start, kind] : signatures) {
    if (head.starts_with(start))
      throw input_error("the file is {}", kind).hint("save it as plain UTF-8 text");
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

void reject_record(Error error, size_t origin, bool ignore_errors, const DecodeInput& input) {
  if (!ignore_errors) throw std::move(error).within(input.place_of(origin));
  input.count_dropped(DropReason::unreadable, 1);
}

}  // namespace weir
