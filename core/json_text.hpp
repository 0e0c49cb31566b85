#pragma once

#include <string>
#include <string_view>

namespace weir {

/// `text` in double quotes, escaped as Flink writes JSON: only quotes, backslashes and control characters.
void append_json_string(std::string& out, std::string_view text);

}  // namespace weir
