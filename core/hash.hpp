#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "weir/column.hpp"
#include "weir/selection.hpp"

/// Key hashes decide which partition owns a key, so they are part of the checkpoint format.
namespace weir {

using Hash = uint64_t;

Hash hash_bytes(std::string_view bytes);

constexpr Hash hash_combine(Hash seed, uint64_t value) {
  const UInt128 product = static_cast<UInt128>(seed ^ value ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
  return static_cast<Hash>(product) ^ static_cast<Hash>(product >> 64U);
}

/// Sets `hashes[i]` to the hash of `columns` in the row `rows[i]`.
void hash_rows(std::span<const Column> columns, const Selection& rows, std::vector<Hash>& hashes);

/// Keys move between partitions in groups, told by the top bits of their hash.
inline constexpr unsigned key_group_bits = 15;
inline constexpr int max_parallelism = 1 << key_group_bits;

constexpr uint32_t key_group_of(Hash hash) { return static_cast<uint32_t>(hash >> (64 - key_group_bits)); }

/// Each partition owns one run of key groups.
constexpr int partition_of(Hash hash, int parallelism) {
  return static_cast<int>((key_group_of(hash) * static_cast<uint32_t>(parallelism)) >> key_group_bits);
}

/// A hash for a key with one more part, such as a window, that stays in the key's group. Its own inverse.
constexpr Hash refine_hash(Hash hash, uint64_t part) {
  return hash ^ (hash_combine(0, part) >> key_group_bits);
}

}  // namespace weir
