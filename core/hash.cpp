#include "core/hash.hpp"

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/bytes.hpp"
#include "core/canonical.hpp"
#include "core/storage.hpp"

namespace weir {
namespace {

constexpr uint64_t null_word = 0xbf58476d1ce4e5b9;

Hash mix(Hash seed, bool value) { return hash_combine(seed, value ? 1 : 0); }
Hash mix(Hash seed, int64_t value) { return hash_combine(seed, value); }
Hash mix(Hash seed, double value) { return hash_combine(seed, std::bit_cast<uint64_t>(canonical(value))); }
Hash mix(Hash seed, Timestamp value) { return mix(mix(seed, value.millis), value.nanos); }
Hash mix(Hash seed, Int128 value) {
  return mix(mix(seed, static_cast<int64_t>(value)), static_cast<int64_t>(value >> 64));
}

/// A short string is all in its reference, padded with zeros, so it hashes without a look at its length.
Hash mix(Hash seed, const StringRef& value) {
  return value.is_inline() ? mix(seed, load<Int128>(&value)) : hash_combine(seed, hash_bytes(value.view()));
}

Hash mix_value(Hash seed, const Column& column, RowIndex row) {
  if (column.is_null(row)) return hash_combine(seed, null_word);
  const Storage storage = column.type().storage();
  if (is_scalar(storage)) {
    return visit_scalar(storage,
                        [&]<class T>(std::type_identity<T>) { return mix(seed, column.at<T>(row)); });
  }
  const ListRef rows = storage == Storage::list ? column.at<ListRef>(row) : ListRef{row, 1};
  for (RowIndex inner = rows.first; inner < rows.end(); ++inner) {
    for (const Column& child : column.children()) seed = mix_value(seed, child, inner);
  }
  return hash_combine(seed, rows.size);
}

void mix_column(const Column& column, const Selection& rows, Hash* hash) {
  if (!is_scalar(column.type().storage())) {
    for (RowIndex i = 0; i < rows.size(); ++i) hash[i] = mix_value(hash[i], column, rows[i]);
    return;
  }
  visit_scalar(column.type().storage(), [&]<class T>(std::type_identity<T>) {
    const ColumnView<T> values = column.view<T>();
    for (const RowIndex row : rows) {
      *hash = values.is_null(row) ? hash_combine(*hash, null_word) : mix(*hash, values[row]);
      ++hash;
    }
  });
}

}  // namespace

Hash hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void hash_rows(std::span<const Column> columns, const Selection& rows, std::vector<Hash>& hashes) {
  hashes.assign(rows.size(), 0);
  for (const Column& column : columns) mix_column(column, rows, hashes.data());
}

}  // namespace weir
