#include "state/keys.hpp"

#include "core/bytes.hpp"

namespace weir {

Key with_suffix(Key key, int64_t suffix, std::string& storage) {
  storage = key.bytes;
  storage += packed_integer(suffix);
  return {storage, refine_hash(key.hash, suffix)};
}

Key without_suffix(Key key) {
  return {key.bytes.substr(0, key.bytes.size() - packed_integer_size), refine_hash(key.hash, suffix_of(key))};
}

int64_t suffix_of(Key key) { return load<int64_t>(key.bytes.data() + key.bytes.size() - sizeof(int64_t)); }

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
