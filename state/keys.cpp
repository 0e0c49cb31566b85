#include "state/keys.hpp"

#include "core/bytes.hpp"

namespace weir {

Key with_suffix(const Key& key, int64_t suffix, std::string& storage) {
  storage.resize(key.bytes.size() + packed_integer_size);
  pack_integer(copy_bytes(storage.data(), key.bytes), suffix);
  return {storage, refine_hash(key.hash, suffix)};
}

void Keys::assign(std::span<const Column> columns, const Selection& rows) {
  const Selection firsts = repeats_.firsts(columns, rows);
  packer_.pack(columns, firsts);
  hash_rows(columns, firsts, hashes_);
}

void Keys::assign(std::span<const Column> columns, const Selection& rows, const Column& suffixes) {
  std::vector<Column> parts{columns.begin(), columns.end()};
  parts.push_back(suffixes);
  const Selection firsts = repeats_.firsts(parts, rows);
  packer_.pack(parts, firsts);
  hash_rows(columns, firsts, hashes_);
  const ColumnView<int64_t> suffix = suffixes.view<int64_t>();
  for (size_t i = 0; i < hashes_.size(); ++i) hashes_[i] = refine_hash(hashes_[i], suffix[firsts[i]]);
}

}  // namespace weir
