#pragma once

#include <string_view>

#include "core/bytes.hpp"
#include "expressions/aggregates/inputs.hpp"
#include "expressions/aggregates/steps.hpp"
#include "state/blob_sorted_map.hpp"

namespace weir {

/// The base of the aggregates that keep a sorted multiset of their values.
struct ValueCounts {
  using State = Blob;

  /// Taking back a value that is not there does nothing.
  static void update(Blob& state, const KeyedValue& value, Weight weight);
  static void merge(Blob& state, Blob& other, Weight weight);

  static void look_ahead(const Steps& steps, Slot<Blob> slot, const OrderedInput::Reader& values,
                         size_t step) {
    if (step % steps_ahead == 0) prefetch(steps, slot, *values.keys, step);
  }

  static KeyedValue value_of(BlobSortedMap::Item item) {
    return {item.key(), item.value().substr(sizeof(int64_t)), load<int64_t>(item.value_bytes())};
  }

private:
  static constexpr size_t steps_ahead = 16;

  static void prefetch(const Steps& steps, Slot<Blob> slot, const PackedRows& keys, size_t first);
};

}  // namespace weir
