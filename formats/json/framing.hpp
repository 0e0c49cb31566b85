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

/// Whether the last `stretch` of such a file stops between the records of a list, before its closing bracket.
/// The stretch starts where a record ended, or with the file.
bool leaves_list_open(std::string_view stretch);

}  // namespace weir
