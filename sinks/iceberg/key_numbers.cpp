#include "sinks/iceberg/key_numbers.hpp"

namespace weir::iceberg {

std::vector<uint32_t> KeyNumbers::of(std::span<const Column> columns, const Selection& rows) {
  constexpr size_t lookahead = 8;
  batch_keys_.assign(columns, rows);
  std::vector<uint32_t> numbers(rows.bound());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i + lookahead < rows.size()) index_.prefetch(batch_keys_[i + lookahead].hash);
    const Key key = batch_keys_[i];
    uint32_t number =
        index_.find(key.hash, [&](uint32_t candidate) { return known_[candidate] == key.bytes; });
    if (number == KeyIndex::none) {
      number = static_cast<uint32_t>(known_.size());
      index_.insert(key.hash, number);
      known_.append(key.bytes);
      known_.end_row();
    }
    numbers[rows[i]] = number;
  }
  return numbers;
}

}  // namespace weir::iceberg
