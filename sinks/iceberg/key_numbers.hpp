#pragma once

#include <span>
#include <vector>

#include "state/key_index.hpp"
#include "state/keys.hpp"

namespace weir::iceberg {

/// Numbers distinct keys from 0, in the order in which they first come.
class KeyNumbers {
public:
  /// The result lines up with the columns.
  std::vector<uint32_t> of(std::span<const Column> columns, const Selection& rows);

private:
  Keys batch_keys_;
  KeyIndex index_;
  PackedRows known_;
};

}  // namespace weir::iceberg
