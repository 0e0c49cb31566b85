#include "expressions/aggregates/value_counts.hpp"

namespace weir {

void ValueCounts::update(Blob& state, const KeyedValue& value, Weight weight) {
  if (value.copies <= 0) return;
  BlobSortedMap counts{state};
  if (weight > 0) {
    char* const copies = counts.insert(value.key, bytes_of(int64_t{0}), value.value).first.value_bytes();
    store(copies, load<int64_t>(copies) + (value.copies * weight));
  } else if (const BlobSortedMap::Item item = counts.find(value.key)) {
    store(item.value_bytes(), value_of(item).copies + (value.copies * weight));
    if (value_of(item).copies <= 0) counts.erase(item);
  }
}

void ValueCounts::prefetch(const Steps& steps, Slot<Blob> slot, const PackedRows& keys, size_t first) {
  std::array<BlobSortedMap::Search, steps_ahead> searches{};
  size_t count = 0;
  for (size_t step = first; step < std::min(first + steps_ahead, steps.size()); ++step) {
    // A busy group's pages are in the cache already.
    if (step > 0 && steps.entries[step] == steps.entries[step - 1]) continue;
    searches[count++] = {&steps.entries[step][slot], keys[step]};
  }
  BlobSortedMap::prefetch(std::span{searches}.first(count));
}

void ValueCounts::merge(Blob& state, Blob& other, Weight weight) {
  for (const BlobSortedMap::Item item : BlobSortedMap{other}) update(state, value_of(item), weight);
}

}  // namespace weir
