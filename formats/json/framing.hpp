#pragma once

#include <optional>
#include <string_view>

namespace weir {

/// Whether a JSON file that starts with `head` is indented or one long array, rather than a record on each
/// line. Its records are then told apart by their brackets.
bool spans_lines(std::string_view head);

/// Takes the next record off the `text` of such a file, skipping the brackets and commas of a list around
/// it. Gives nothing if no whole record is left, and then leaves in `text` what there is of the next.
std::optional<std::string_view> take_bracketed_record(std::string_view& text);

}  // namespace weir
