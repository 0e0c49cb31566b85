#pragma once

#include <string_view>

/// What the formats that read text have in common.
namespace weir {

/// The size of the byte order mark that `head` starts with, if any. Throws if it starts a file that is
/// plainly not UTF-8 text, saying what it is.
size_t text_start(std::string_view head);

/// The size of the lines of `bytes` that have their line feed.
inline size_t whole_lines(std::string_view bytes) { return bytes.rfind('\n') + 1; }

/// Takes the first line off `text`, and gives it without its line break.
std::string_view take_line(std::string_view& text);

}  // namespace weir
