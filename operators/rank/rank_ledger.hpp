#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "state/blob_map.hpp"

namespace weir {

/// A view of a blob as packed rows, each with the numbers under which its copies arrived, in that order.
class RankLedger {
public:
  explicit RankLedger(Blob& blob) : map_{blob, sizeof(Copies)} {}

  void add(std::string_view row, int64_t arrival);
  /// Nothing if the row is not there.
  std::optional<int64_t> remove_oldest(std::string_view row);
  /// The row must be there.
  void remove_newest(std::string_view row);

private:
  /// A row's own item has its oldest copy, since most have no other. Each later one is under the row and its
  /// index, which is no other row, as none is the start of another.
  struct Copies {
    int64_t arrival;
    /// The indexes of the later copies.
    uint32_t first;
    uint32_t end;
  };

  static std::string key_of_copy(std::string_view row, uint32_t index);

  BlobMap map_;
};

}  // namespace weir
