#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/hash.hpp"
#include "state/key_repeats.hpp"
#include "state/row_codec.hpp"

namespace weir {

struct Key {
  /// A packed row, perhaps with a suffix.
  std::string_view bytes;
  /// Its top bits must be those of the hash that routed the row here: they tell the key group.
  Hash hash;
};

/// The key with one more part, such as a window, in the same key group. `storage` holds its bytes.
Key with_suffix(const Key& key, int64_t suffix, std::string& storage);

inline int64_t suffix_of(const Key& key) {
  return load<int64_t>(key.bytes.data() + key.bytes.size() - sizeof(int64_t));
}

/// Undoes `with_suffix`.
inline Key without_suffix(const Key& key) {
  return {{key.bytes.data(), key.bytes.size() - packed_integer_size}, refine_hash(key.hash, suffix_of(key))};
}

/// The keys of a batch's rows: key `i` belongs to the row `rows[i]`. One that recurs is mostly packed and
/// hashed only once.
class Keys {
public:
  /// `columns` are those that the input is routed by, in the same order. With none, all rows share one key.
  void assign(std::span<const Column> columns, const Selection& rows);
  /// As `with_suffix` on each. `suffixes` has `Storage::int64` and no NULLs.
  void assign(std::span<const Column> columns, const Selection& rows, const Column& suffixes);

  size_t size() const { return positions().empty() ? stored_size() : positions().size(); }
  Key operator[](size_t index) const { return stored(positions().empty() ? index : positions()[index]); }

private:
  friend class KeyedState;

  size_t stored_size() const { return hashes_.size(); }
  Key stored(size_t position) const { return {packer_.rows()[position], hashes_[position]}; }
  std::span<const uint32_t> positions() const { return repeats_.positions(); }

  KeyRepeats repeats_;
  RowPacker packer_;
  std::vector<Hash> hashes_;
};

}  // namespace weir
