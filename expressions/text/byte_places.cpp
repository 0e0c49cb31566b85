#include "expressions/text/byte_places.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expressions/text/byte_places.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/byte_bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weir::HWY_NAMESPACE {
namespace {

struct Equals {
  char byte;

  template <class Bytes>
  HWY_INLINE auto operator()(Bytes bytes, size_t /*offset*/) const {
    return hn::Eq(bytes, hn::Set(hn::DFromV<Bytes>{}, static_cast<uint8_t>(byte)));
  }
};

uint64_t search_block(char byte, const char* block) {
  return bits_where<text_block_size>(block, Equals{byte});
}

BlockSearch* block_search() { return search_block; }

}  // namespace
}  // namespace weir::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir {

HWY_EXPORT(block_search);

BlockSearch* best_block_search() { return HWY_DYNAMIC_DISPATCH(block_search)(); }

}  // namespace weir
#endif
