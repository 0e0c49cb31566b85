#include "formats/json/framing.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "formats/text/text_file.hpp"

namespace weir {
namespace {

constexpr std::string_view between_records = " \t\r\n,[]";

/// The size of the object or array that `text` starts with, if it is closed.
std::optional<size_t> bracketed_size(std::string_view text) {
  int64_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

bool spans_lines(std::string_view head) {
  head = ascii::trim(head);
  const std::string_view first = ascii::trim(take_line(head));
  if (first.starts_with('[')) {
    const std::string_view inside = ascii::trim(first.substr(1));
    return (inside.empty() || inside.starts_with('{')) && !bracketed_size(first);
  }
  // A first record that is merely broken is followed by a line that starts another.
  const bool goes_on = !head.empty() && (ascii::is_space(head.front()) || head.front() == '"');
  return first.starts_with('{') && goes_on && !bracketed_size(first) && !ascii::trim(head).starts_with('{');
}

std::optional<std::string_view> take_bracketed_record(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(between_records), text.size()));
  // What is not an object is a bad record up to the end of its line.
  const size_t size = text.starts_with('{') ? bracketed_size(text).value_or(std::string_view::npos)
                                            : text.find_first_of("\n{");
  if (size == std::string_view::npos) return std::nullopt;
  const std::string_view record = text.substr(0, size);
  text.remove_prefix(size);
  return record;
}

bool leaves_list_open(std::string_view stretch) {
  stretch = ascii::trim(stretch);
  if (stretch.ends_with(']')) return false;
  bool is_open = false;
  while (!stretch.empty()) {
    const std::string_view gap = ascii::trim(stretch.substr(0, stretch.find_first_not_of(between_records)));
    is_open = gap.ends_with(',') || gap.ends_with('[');
    // A record that is cut short is reported as that.
    if (!take_bracketed_record(stretch)) return is_open && stretch.empty();
  }
  return is_open;
}

}  // namespace weir
