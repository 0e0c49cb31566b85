#pragma once

#include "core/hash.hpp"

namespace weir {

/// The run of key groups that one partition owns.
class KeyGroups {
public:
  KeyGroups(int partition, int parallelism)
      : first_{first_of(partition, parallelism)}, end_{first_of(partition + 1, parallelism)} {}

  bool contains(Hash hash) const { return first_ <= key_group_of(hash) && key_group_of(hash) < end_; }
  bool overlaps(KeyGroups other) const { return first_ < other.end_ && other.first_ < end_; }

private:
  /// The inverse of `partition_of`.
  static uint32_t first_of(int partition, int parallelism) {
    return static_cast<uint32_t>(((partition * max_parallelism) + parallelism - 1) / parallelism);
  }

  uint32_t first_;
  uint32_t end_;
};

}  // namespace weir
