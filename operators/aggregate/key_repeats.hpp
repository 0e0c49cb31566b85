#pragma once

#include <span>
#include <vector>

#include "weir/column.hpp"
#include "weir/selection.hpp"

namespace weir {

/// Finds the rows of a batch whose key is that of an earlier row, bit for bit. Where keys are few, that costs
/// less than packing, hashing and looking up each one. It may miss a repeat, and never reports a false one.
class KeyRepeats {
public:
  /// False if it has not looked, because of the kind of key or because recent batches had few repeats.
  bool find(std::span<const Column> key, const Selection& rows);

  /// The rows that are no repeats.
  Selection firsts() const { return Selection{firsts_}; }
  /// For each row, the position in `firsts` of the row with its key.
  std::span<const uint32_t> positions() const { return positions_; }

private:
  template <class T>
  void scan(const Column& key, const Selection& rows);

  std::vector<RowIndex> firsts_;
  std::vector<uint32_t> positions_;
  int batches_to_skip_ = 0;
};

}  // namespace weir
