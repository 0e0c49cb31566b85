#pragma once

#include <cstdint>
#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"

namespace weir {

/// An open-addressing table from hashes to entry ids. The caller compares the keys.
class KeyIndex {
public:
  static constexpr uint32_t none = UINT32_MAX;

  size_t size() const { return size_; }
  size_t memory_bytes() const { return cells_.size() * sizeof(Cell); }

  /// The first id with this hash for which `matches(id)` holds, or `none`.
  template <class Predicate>
  [[gnu::always_inline]] uint32_t find(Hash hash, Predicate matches) const {
    for (size_t cell = home(hash); cells_[cell].id != none; cell = next(cell)) {
      if (cells_[cell].hash == static_cast<uint32_t>(hash) && matches(cells_[cell].id))
        return cells_[cell].id;
    }
    return none;
  }
  void prefetch(Hash hash) const { weir::prefetch(&cells_[home(hash)]); }

  void insert(Hash hash, uint32_t id);
  void erase(Hash hash, uint32_t id);

private:
  struct Cell {
    uint32_t hash = 0;
    uint32_t id = none;
  };
  static constexpr size_t least_cells = 16;

  size_t home(Hash hash) const { return hash & (cells_.size() - 1); }
  size_t next(size_t cell) const { return home(cell + 1); }
  void place(Cell cell);
  void rebuild(size_t cells);

  std::vector<Cell> cells_ = std::vector<Cell>(least_cells);
  size_t size_ = 0;
};

}  // namespace weir
