#include "formats/text/short_integers.hpp"

#include "formats/text/padded_text.hpp"

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/text/short_integers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

/// The compiler vectorises the second loop.
void parse_short_integers(std::span<const Cell> cells, uint64_t* values) {
  uint64_t* value = values;
  for (const Cell& cell : cells)
    *value++ = cell.size - 1 < 8 ? padded::digits_in_word(cell.data, cell.size) : padded::not_digits;
  for (uint64_t& word : std::span{values, cells.size()}) word = padded::value_of_digits(word);
}

}  // namespace
}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(parse_short_integers);

void parse_short_integers(std::span<const Cell> cells, uint64_t* values) {
  HWY_DYNAMIC_DISPATCH(parse_short_integers)(cells, values);
}

}  // namespace weir
#endif
