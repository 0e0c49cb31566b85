#include "expressions/aggregates/value_counts.hpp"

namespace weir {

void ValueCounts::update(Blob& state, const KeyedValue& value, Weight weight) {
  if (value.copies <= 0) return;
  BlobSortedMap counts{state};
  const BlobSortedMap::Item item =
      weight > 0 ? counts.insert(value.key, bytes_of(int64_t{0}), value.value).first : counts.find(value.key);
  if (!item) return;
  const int64_t copies = value_of(item).copies + (value.copies * weight);
  if (copies > 0) {
    store(item.value_bytes(), copies);
  } else {
    counts.erase(item);
  }
}

void ValueCounts::merge(Blob& state, Blob& other, Weight weight) {
  for (const BlobSortedMap::Item item : BlobSortedMap{other}) update(state, value_of(item), weight);
}

}  // namespace weir
