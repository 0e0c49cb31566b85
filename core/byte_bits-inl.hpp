// Highway compiles its users once for each instruction set, so this guard flips instead of staying set.
#if defined(WEIR_BYTE_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEIR_BYTE_BITS_INL
#undef WEIR_BYTE_BITS_INL
#else
#define WEIR_BYTE_BITS_INL
#endif

#include <array>

#include <hwy/highway.h>

#include "core/bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Bytes>
HWY_INLINE Bytes load_like(Bytes /*bytes*/, const char* text) {
  return hn::LoadU(hn::DFromV<Bytes>{}, reinterpret_cast<const uint8_t*>(text));
}

/// One bit for each of `Size` bytes. `test(bytes, offset)` gives the mask for a vector of them.
template <size_t Size, class Test>
HWY_INLINE uint64_t bits_where(const char* text, Test&& test) {
  const hn::CappedTag<uint8_t, Size> lanes;
  uint64_t bits = 0;
  for (size_t offset = 0; offset < Size; offset += hn::Lanes(lanes)) {
    std::array<uint8_t, sizeof bits> part{};
    hn::StoreMaskBits(lanes, test(load_like(hn::Undefined(lanes), text + offset), offset), part.data());
    bits |= load<uint64_t>(part.data()) << offset;
  }
  return bits;
}

}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
