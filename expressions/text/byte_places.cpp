#include "expressions/text/byte_places.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expressions/text/byte_places.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Always as many vectors as fill the longest block, the last ones read early, so that no branch depends on
// the size.
uint64_t places_of(char byte, std::string_view block) {
  constexpr hn::CappedTag<uint8_t, shortest_block> lanes;
  const auto wanted = hn::Set(lanes, static_cast<uint8_t>(byte));
  uint64_t places = 0;
  HWY_UNROLL(4)
  for (size_t offset = 0; offset < longest_block; offset += hn::Lanes(lanes)) {
    const size_t read = std::min(offset, block.size() - hn::Lanes(lanes));
    const auto bytes = hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(&block[read]));
    uint64_t bits = 0;
    hn::StoreMaskBits(lanes, hn::Eq(bytes, wanted), reinterpret_cast<uint8_t*>(&bits));
    places |= bits << read;
  }
  return places;
}

}  // namespace
}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(places_of);

uint64_t places_of(char byte, std::string_view block) { return HWY_DYNAMIC_DISPATCH(places_of)(byte, block); }

}  // namespace weir
#endif
