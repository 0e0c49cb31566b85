#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"

namespace weir {

/// An open-addressing table from hashes to entry ids. The caller compares the keys.
///
/// It is cut into shards that double at different sizes, so that growing never pauses a job for long.
class KeyIndex {
public:
  static constexpr uint32_t none = UINT32_MAX;

  size_t size() const { return size_; }
  size_t memory_bytes() const;

  /// The first id with this hash for which `matches(id)` holds, or `none`.
  template <class Predicate>
  uint32_t find(Hash hash, Predicate matches) const {
    const Shard& shard = shards_[shard_of(hash)];
    for (size_t at = shard.home(hash); shard.cells[at].id != none; at = shard.next(at)) {
      const Cell cell = shard.cells[at];
      if (cell.hash == static_cast<uint32_t>(hash) && matches(cell.id)) return cell.id;
    }
    return none;
  }
  void prefetch(Hash hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    weir::prefetch(&shard.cells[shard.home(hash)]);
  }

  void insert(Hash hash, uint32_t id);
  void erase(Hash hash, uint32_t id);

private:
  static constexpr size_t shard_count = 16;
  static constexpr uint32_t least_cells = 16;

  struct Cell {
    uint32_t hash = 0;
    uint32_t id = none;
  };

  struct Shard {
    std::vector<Cell> cells = std::vector<Cell>(least_cells);
    uint32_t mask = least_cells - 1;
    uint32_t size = 0;

    size_t home(Hash hash) const { return hash & mask; }
    size_t next(size_t at) const { return home(at + 1); }
    void place(Cell cell);
    void rebuild(size_t cell_count);
  };

  /// By bits that tell neither the cell nor the key group.
  static size_t shard_of(Hash hash) { return (hash >> 32U) % shard_count; }

  std::array<Shard, shard_count> shards_;
  size_t size_ = 0;
};

}  // namespace weir
