#include "cli/text.hpp"

#include <algorithm>

#include "core/utf8.hpp"

namespace weir::cli {

std::string in_groups(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted_in_groups(uint64_t count, std::string_view noun) {
  return in_groups(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string window_on(std::string_view line, size_t skipped, size_t width) {
  std::string shown;
  size_t filled = 0;
  for (size_t position = 0; !line.empty();) {
    const std::string_view character = utf8::first_character(line).bytes;
    const size_t end = position + utf8::display_width(character);
    if (end > skipped + width) break;
    if (end > skipped) {
      shown += position >= skipped ? character : " ";
      filled = end - skipped;
    }
    position = end;
    line.remove_prefix(character.size());
  }
  return shown.append(width - filled, ' ');
}

}  // namespace weir::cli
