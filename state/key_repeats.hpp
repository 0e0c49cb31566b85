#pragma once

#include <span>
#include <vector>

#include "weir/column.hpp"
#include "weir/selection.hpp"

namespace weir {

/// Finds the rows of a batch whose key is that of an earlier row, bit for bit. Where keys recur, that costs
/// less than packing, hashing and looking up each one. It may miss a repeat, and never reports a false one.
class KeyRepeats {
public:
  /// Gives the rows that are no repeats. It does not look at small batches or nested keys, nor for a while
  /// after a batch with few repeats.
  Selection firsts(std::span<const Column> key, const Selection& rows);

  /// For each row, the position among the firsts of the row with its key. Empty if all rows are firsts.
  std::span<const uint32_t> positions() const { return positions_; }

private:
  std::vector<RowIndex> scan_values(const Column& key, const Selection& rows);
  /// Gives nothing if two keys turn out to share a fingerprint.
  std::vector<RowIndex> scan_fingerprints(std::span<const Column> key, const Selection& rows);

  std::vector<uint64_t> fingerprints_;
  std::vector<uint32_t> positions_;
  int batches_to_skip_ = 0;
};

}  // namespace weir
