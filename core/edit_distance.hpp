#pragma once

#include <string_view>

namespace weir {

/// Edits that turn one word into the other, a swap of neighbours counting as one.
size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace weir
