#pragma once

#include <span>

#include "formats/text/cells.hpp"

namespace weir {

/// Sets `values[i]` to the value of `cells[i]` if that is one to eight digits, or else to
/// `padded::not_digits`.
void parse_short_integers(std::span<const Cell> cells, uint64_t* values);

}  // namespace weir
