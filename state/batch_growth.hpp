#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "core/prefetch.hpp"
#include "state/entry.hpp"

namespace weir {

/// Lets each entry's blob grow once for all that a batch adds to it, and not a step at a time.
class BatchGrowth {
public:
  BatchGrowth(EntryLayout& layout, Slot<Blob> blob) : blob_{blob}, wanted_{layout.add<uint32_t>()} {}

  /// Asks for `bytes` more, but for no more than `most` in all.
  void want(Entry entry, size_t bytes, size_t most = UINT32_MAX) const {
    entry[wanted_] = static_cast<uint32_t>(std::min({entry[wanted_] + bytes, most, size_t{UINT32_MAX}}));
  }

  /// `entries` must hold all that asked. An empty blob also gets room for the header of its collection.
  void reserve(std::span<const Entry> entries, size_t header_bytes) const {
    for (const Entry entry : entries) {
      Blob& blob = entry[blob_];
      const size_t wanted = std::exchange(entry[wanted_], 0);
      if (wanted == 0) continue;
      blob.reserve_more(wanted + (blob.empty() ? header_bytes : 0));
      prefetch_start(blob.data() + blob.size(), wanted);
    }
  }

private:
  Slot<Blob> blob_;
  /// Zero between batches.
  Slot<uint32_t> wanted_;
};

}  // namespace weir
