#include "state/sort_key.hpp"

#include <algorithm>
#include <bit>

#include "core/bytes.hpp"
#include "core/canonical.hpp"
#include "state/column_packing.hpp"

namespace weir {
namespace {

/// A value is a byte that orders it against NULL, then big-endian bytes, inverted to descend.
class SortEncoding {
public:
  explicit SortEncoding(const SortColumn& order)
      : nulls_first_{order.nulls_first}, flip_{order.descending ? ~0ULL : 0} {}

  char null_byte() const { return nulls_first_ ? '\x00' : '\xFF'; }
  char mark_byte(bool more) const { return flipped(more ? 2 : 1); }

  static size_t most_bytes_for(size_t text_size) { return 2 * text_size; }

  char* write(char* out, const auto& value) const {
    *out = mark_byte(true);
    return write_bytes(out + 1, value);
  }

private:
  static constexpr uint64_t sign_bit = uint64_t{1} << 63U;

  char flipped(uint8_t byte) const { return static_cast<char>(byte ^ flip_); }

  char* write_word(char* out, uint64_t word) const {
    store(out, __builtin_bswap64(word) ^ flip_);
    return out + sizeof word;
  }

  char* write_bytes(char* out, bool value) const {
    *out = mark_byte(value);
    return out + 1;
  }
  char* write_bytes(char* out, int64_t value) const {
    return write_word(out, static_cast<uint64_t>(value) ^ sign_bit);
  }
  char* write_bytes(char* out, Timestamp value) const {
    return write_bytes(write_bytes(out, value.millis), value.nanos);
  }
  char* write_bytes(char* out, Int128 value) const {
    return write_word(write_bytes(out, static_cast<int64_t>(value >> 64)), static_cast<uint64_t>(value));
  }
  char* write_bytes(char* out, double value) const {
    const auto bits = std::bit_cast<uint64_t>(canonical(value + 0.0));  // Adding zero turns -0 into 0.
    return write_word(out, (bits & sign_bit) != 0 ? ~bits : bits | sign_bit);
  }

  /// Two zeros end a string, so a zero inside it is followed by a one.
  char* write_bytes(char* out, const StringRef& text) const {
    for (const char byte : text.view()) {
      *out++ = flipped(byte);
      if (byte == 0) *out++ = flipped(1);
    }
    return std::fill_n(out, 2, flipped(0));
  }

  bool nulls_first_;
  uint64_t flip_;
};

}  // namespace

const PackedRows& SortKeyPacker::pack(std::span<const Column> columns, const Selection& rows) {
  std::vector<EncodedColumn<SortEncoding>> encoded;
  encoded.reserve(order_.size());
  for (const SortColumn& by : order_) encoded.emplace_back(SortEncoding{by}, columns[by.column]);
  encode_rows(encoded, rows, keys_);
  return keys_;
}

}  // namespace weir
