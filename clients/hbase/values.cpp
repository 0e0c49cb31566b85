#include "clients/hbase/values.hpp"

#include <algorithm>
#include <bit>

#include "core/big_endian.hpp"
#include "core/calendar.hpp"
#include "core/calendar_range.hpp"
#include "core/decimal.hpp"

namespace weir::hbase {
namespace {

constexpr int max_time_precision = 3;
constexpr size_t scale_size = sizeof(int32_t);

/// 0 if it varies.
size_t size_of(TypeKind kind) {
  switch (kind) {
    case TypeKind::boolean:
    case TypeKind::tinyint: return 1;
    case TypeKind::smallint: return 2;
    case TypeKind::integer:
    case TypeKind::float32:
    case TypeKind::date:
    case TypeKind::time:
    case TypeKind::interval_months: return 4;
    case TypeKind::bigint:
    case TypeKind::float64:
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz:
    case TypeKind::interval_millis: return 8;
    default: return 0;
  }
}

int64_t bits_of(TypeKind kind, const Column& column, RowIndex row) {
  switch (kind) {
    case TypeKind::boolean: return column.at<bool>(row) ? -1 : 0;
    case TypeKind::float32: return std::bit_cast<int32_t>(static_cast<float>(column.at<double>(row)));
    case TypeKind::float64: return std::bit_cast<int64_t>(column.at<double>(row));
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: return column.at<Timestamp>(row).millis;
    default: return column.at<int64_t>(row);
  }
}

bool is_in_range(TypeKind kind, int64_t bits) {
  switch (kind) {
    case TypeKind::date: return bits >= -max_days && bits <= max_days;
    case TypeKind::time: return bits >= 0 && bits < millis_per_day;
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: return bits >= -max_millis && bits <= max_millis;
    default: return true;
  }
}

void set_bits(ColumnBuilder& column, RowIndex row, int64_t bits) {
  switch (column.type().kind()) {
    case TypeKind::boolean: return column.set<bool>(row, bits != 0);
    case TypeKind::float32: return column.set<double>(row, std::bit_cast<float>(static_cast<int32_t>(bits)));
    case TypeKind::float64: return column.set<double>(row, std::bit_cast<double>(bits));
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz:
      return column.set<Timestamp>(row, truncate({bits}, column.type().precision()));
    default: return column.set<int64_t>(row, bits);
  }
}

Reading read_decimal(ColumnBuilder& column, RowIndex row, std::string_view bytes) {
  // All scales beyond this give the same, and the differences of those within cannot overflow.
  constexpr int64_t widest_scale = 1000;
  if (bytes.size() <= scale_size) return Reading::malformed;
  const auto scale = std::clamp(big_endian::read(bytes.substr(0, scale_size)), -widest_scale, widest_scale);
  const std::optional<Int128> digits = big_endian::read_wide(bytes.substr(scale_size));
  if (!digits) return Reading::malformed;
  const auto value =
      decimal::rescale(*digits, static_cast<int>(scale), column.type().precision(), column.type().scale());
  if (!value) return Reading::too_many_digits;
  column.set<Int128>(row, *value);
  return Reading::done;
}

}  // namespace

bool is_storable(const Type& type) {
  if (type.is_timestamp() || type.is(TypeKind::time)) return type.precision() <= max_time_precision;
  return size_of(type.kind()) > 0 || type.is(TypeKind::decimal) || type.is_text() || type.is_binary();
}

void append_value(std::string& out, const Type& type, const Column& column, RowIndex row) {
  if (const size_t size = size_of(type.kind()); size > 0) {
    big_endian::append(out, bits_of(type.kind(), column, row), size);
  } else if (type.is(TypeKind::decimal)) {
    const Int128 digits = column.at<Int128>(row);
    big_endian::append(out, type.scale(), scale_size);
    big_endian::append(out, digits, big_endian::shortest_size(digits));
  } else {
    out += column.at<StringRef>(row).view();
  }
}

Reading read_value(ColumnBuilder& column, RowIndex row, std::string_view bytes) {
  const TypeKind kind = column.type().kind();
  if (kind == TypeKind::decimal) return read_decimal(column, row, bytes);
  if (size_of(kind) == 0) {
    column.set_text(row, bytes);
    return Reading::done;
  }
  if (bytes.size() != size_of(kind)) return Reading::malformed;
  const int64_t bits = big_endian::read(bytes);
  if (!is_in_range(kind, bits)) return Reading::malformed;
  set_bits(column, row, bits);
  return Reading::done;
}

}  // namespace weir::hbase
