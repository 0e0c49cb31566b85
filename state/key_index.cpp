#include "state/key_index.hpp"

#include <utility>

namespace weir {

void KeyIndex::insert(Hash hash, uint32_t id) {
  if (++size_ * 2 > cells_.size()) rebuild(cells_.size() * 2);
  place({static_cast<uint32_t>(hash), id});
}

void KeyIndex::erase(Hash hash, uint32_t id) {
  size_t hole = home(hash);
  while (cells_[hole].id != id) hole = next(hole);
  // Moves later cells back, so that no search stops at the hole before it reaches its cell.
  for (size_t cell = next(hole); cells_[cell].id != none; cell = next(cell)) {
    if (home(cell - cells_[cell].hash) >= home(cell - hole)) cells_[std::exchange(hole, cell)] = cells_[cell];
  }
  cells_[hole] = {};
  constexpr size_t least_to_shrink = 1 << 16;
  if (--size_ * 32 < cells_.size() && cells_.size() > least_to_shrink) rebuild(cells_.size() / 4);
}

void KeyIndex::place(Cell cell) {
  size_t free = home(cell.hash);
  while (cells_[free].id != none) free = next(free);
  cells_[free] = cell;
}

void KeyIndex::rebuild(size_t cells) {
  for (const Cell cell : std::exchange(cells_, std::vector<Cell>(cells))) {
    if (cell.id != none) place(cell);
  }
}

}  // namespace weir
