#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/packed_rows.hpp"
#include "weir/batch.hpp"

/// Packed rows are how state holds values, so their layout is part of the checkpoint format.
///
/// A packed row is its packed values one after another. So two rows laid end to end are a packed row
/// too.
namespace weir {

enum class Packing : uint8_t {
  /// Rows of the same types are equal exactly when their bytes are.
  comparable,
  /// For rows that are never looked up: integers and times take no more bytes than they need.
  tight,
};

class RowPacker {
public:
  RowPacker() = default;
  explicit RowPacker(Packing packing) : packing_{packing} {}

  /// The result's row `i` holds `columns` in the row `rows[i]`. Valid until the next call.
  const PackedRows& pack(std::span<const Column> columns, const Selection& rows);
  const PackedRows& pack(const Batch& batch) { return pack(batch.columns(), batch.rows()); }

  const PackedRows& rows() const { return packed_; }

private:
  Packing packing_ = Packing::comparable;
  PackedRows packed_;
};

/// Dense columns whose strings point into `rows`. Bytes after the last of `types` are ignored.
std::vector<Column> unpack_rows(std::span<const Type> types, const PackedRows& rows);

/// One value of a packed row.
std::string_view packed_value_at(std::string_view row, std::span<const Type> types, size_t column);

/// A packed row of so many NULLs, of any types.
inline std::string packed_nulls(size_t count) { return std::string(count, '\0'); }

/// Appends one packed value. For values that do not come in columns, or only now and then.
void pack_value(std::string& out, const Column& column, RowIndex row);

/// A packed value of any type with `Storage::int64`.
inline constexpr size_t packed_integer_size = 1 + sizeof(int64_t);
void pack_integer(char* out, int64_t value);
/// Reads such a value, or the milliseconds of a timestamp, in either packing. Nothing for NULL.
std::optional<int64_t> unpack_integer(std::string_view value);

/// Collects changes whose rows are packed, and turns them into a batch.
class PackedChanges {
public:
  /// A batch should still be in the cache when it is read.
  static constexpr size_t max_bytes = 256 << 10;

  PackedChanges(std::vector<Type> types, RowIndex max_rows) : types_{std::move(types)}, max_rows_{max_rows} {}

  /// Copies a row that is given in one or more parts.
  template <class... Parts>
  void add(ChangeKind kind, const Parts&... parts) {
    (rows_.append(parts), ...);
    rows_.end_row();
    kinds_.push_back(kind);
  }

  /// The same, with an integer as its last value.
  void add_numbered(ChangeKind kind, std::string_view row, int64_t number) {
    rows_.append(row);
    pack_integer(rows_.extend(packed_integer_size), number);
    add(kind);
  }

  size_t size() const { return kinds_.size(); }
  bool empty() const { return kinds_.empty(); }
  /// Whether it is time to `take`. Never between the halves of an update.
  bool full() const {
    return (size() >= max_rows_ || rows_.bytes() >= max_bytes) && kinds_.back() != ChangeKind::update_before;
  }
  Batch take();

private:
  std::vector<Type> types_;
  RowIndex max_rows_;
  PackedRows rows_;
  std::vector<ChangeKind> kinds_;
};

}  // namespace weir
