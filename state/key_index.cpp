#include "state/key_index.hpp"

#include <utility>

namespace weir {

size_t KeyIndex::memory_bytes() const {
  size_t cells = 0;
  for (const Shard& shard : shards_) cells += shard.cells.size();
  return cells * sizeof(Cell);
}

void KeyIndex::insert(Hash hash, uint32_t id) {
  Shard& shard = shards_[shard_of(hash)];
  ++size_;
  ++shard.size;
  const size_t most_percent_full = 35 + shard_of(hash);
  if (size_t{shard.size} * 100 > shard.cells.size() * most_percent_full)
    shard.rebuild(shard.cells.size() * 2);
  shard.place({static_cast<uint32_t>(hash), id});
}

void KeyIndex::erase(Hash hash, uint32_t id) {
  Shard& shard = shards_[shard_of(hash)];
  std::vector<Cell>& cells = shard.cells;
  size_t hole = shard.home(hash);
  while (cells[hole].id != id) hole = shard.next(hole);
  // Moves later cells back, so that no search stops at the hole before it reaches its cell.
  for (size_t at = shard.next(hole); cells[at].id != none; at = shard.next(at)) {
    if (shard.home(at - cells[at].hash) >= shard.home(at - hole)) cells[std::exchange(hole, at)] = cells[at];
  }
  cells[hole] = {};
  --size_;
  --shard.size;
  constexpr size_t least_to_shrink = 1 << 12;
  if (size_t{shard.size} * 32 < cells.size() && cells.size() > least_to_shrink)
    shard.rebuild(cells.size() / 4);
}

void KeyIndex::Shard::place(Cell cell) {
  size_t free = home(cell.hash);
  while (cells[free].id != none) free = next(free);
  cells[free] = cell;
}

void KeyIndex::Shard::rebuild(size_t cell_count) {
  const std::vector<Cell> old = std::exchange(cells, std::vector<Cell>(cell_count));
  mask = static_cast<uint32_t>(cell_count - 1);
  for (const Cell cell : old) {
    if (cell.id != none) place(cell);
  }
}

}  // namespace weir
