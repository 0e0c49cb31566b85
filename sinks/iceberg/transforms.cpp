#include "sinks/iceberg/transforms.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/big_endian.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"
#include "core/utf8.hpp"
#include "sinks/iceberg/micros.hpp"
#include "weir/column_builder.hpp"

namespace weir::iceberg {
namespace {

constexpr int epoch_year = 1970;

/// MurmurHash3 of 32 bits, for x86, with the seed 0.
uint32_t murmur3(std::string_view bytes) {
  const auto scrambled = [](uint32_t word) { return std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U; };
  const auto size = static_cast<uint32_t>(bytes.size());
  uint32_t hash = 0;
  for (; bytes.size() >= sizeof hash; bytes.remove_prefix(sizeof hash))
    hash = (std::rotl(hash ^ scrambled(load<uint32_t>(bytes.data())), 13) * 5) + 0xe6546b64U;
  uint32_t tail = 0;
  bytes.copy(reinterpret_cast<char*>(&tail), bytes.size());
  hash ^= scrambled(tail) ^ size;
  hash = (hash ^ (hash >> 16U)) * 0x85ebca6bU;
  hash = (hash ^ (hash >> 13U)) * 0xc2b2ae35U;
  return hash ^ (hash >> 16U);
}

uint32_t hash_of_decimal(Int128 value) {
  std::array<char, sizeof value> bytes{};
  return murmur3({bytes.data(), big_endian::write(bytes.data(), value, big_endian::shortest_size(value))});
}

template <class From, class To = int64_t>
Column mapped(const Column& source, const Selection& rows, const Type& type, auto convert) {
  const ColumnView<From> values = source.view<From>();
  ColumnBuilder out{type, rows.bound()};
  if constexpr (std::is_same_v<To, StringRef>) out.keep_alive(source);
  for (const RowIndex row : rows) {
    if (values.is_null(row)) {
      out.set_null(row);
    } else {
      out.set<To>(row, convert(values[row]));
    }
  }
  return std::move(out).finish();
}

}  // namespace

Transform::Transform(std::string_view name, Type source) {
  constexpr auto names = std::to_array<std::string_view>(
      {"void", "identity", "truncate[", "bucket[", "year", "month", "day", "hour"});
  const auto* known =
      std::ranges::find_if(names, [name](std::string_view start) { return name.starts_with(start); });
  std::string_view rest = name;
  bool is_valid = known != names.end() && take_prefix(rest, *known);
  if (is_valid && known->ends_with('[')) {
    parameter_ = parse_integer(take_digits(rest)).value_or(0);
    is_valid = take_prefix(rest, "]") && parameter_ > 0 && parameter_ <= INT32_MAX;
  }
  if (is_valid) kind_ = static_cast<Kind>(known - names.begin());
  source = source.with_nullable(true);
  if (!is_valid || !rest.empty() || !takes(source))
    throw input_error("weir has no partition transform {} of {}", quoted_excerpt(name), source.to_string());
  result_ = keeps_type() ? source : kind_ == Kind::day ? Type::date() : Type::integer();
}

bool Transform::takes(const Type& source) const {
  switch (kind_) {
    case Kind::nothing:
    case Kind::identity: return !source.is_nested();
    case Kind::truncate:
      return source.is_exact_numeric() || source.is_text() || source.is(TypeKind::varbinary);
    case Kind::bucket:
      return source.is_exact_numeric() || source.storage() == Storage::string || source.is_datetime();
    case Kind::hour: return source.is_timestamp();
    default: return source.is_timestamp() || source.is(TypeKind::date);
  }
}

Column Transform::apply(const Column& source, const Selection& rows) const {
  switch (kind_) {
    case Kind::nothing: return Column::null(result_);
    case Kind::identity: return source;
    case Kind::truncate: return truncated(source, rows);
    case Kind::bucket: return bucketed(source, rows);
    case Kind::hour:
      return mapped<Timestamp>(source, rows, result_,
                               [](Timestamp time) { return floor_div(time.millis, millis_per_hour); });
    default: return dated(source, rows);
  }
}

Column Transform::bucketed(const Column& source, const Selection& rows) const {
  const auto bucket = [count = static_cast<uint32_t>(parameter_)](uint32_t hash) {
    return (hash & 0x7FFFFFFFU) % count;
  };
  const auto of_long = [&](int64_t value) { return bucket(murmur3(bytes_of(value))); };
  switch (source.type().storage()) {
    case Storage::string:
      return mapped<StringRef>(source, rows, result_,
                               [&](const StringRef& text) { return bucket(murmur3(text.view())); });
    case Storage::decimal:
      return mapped<Int128>(source, rows, result_,
                            [&](Int128 value) { return bucket(hash_of_decimal(value)); });
    case Storage::timestamp:
      return mapped<Timestamp>(source, rows, result_,
                               [&](Timestamp time) { return of_long(micros_of(time)); });
    default: {
      const int64_t unit = source.type().is(TypeKind::time) ? micros_per_milli : 1;
      return mapped<int64_t>(source, rows, result_, [&](int64_t value) { return of_long(value * unit); });
    }
  }
}

Column Transform::truncated(const Column& source, const Selection& rows) const {
  const int64_t width = parameter_;
  if (result_.storage() == Storage::string) {
    return mapped<StringRef, StringRef>(
        source, rows, result_, [width, is_text = result_.is_text()](const StringRef& text) {
          return StringRef{is_text ? utf8::prefix(text.view(), width) : text.view().substr(0, width)};
        });
  }
  if (result_.is(TypeKind::decimal)) {
    return mapped<Int128, Int128>(source, rows, result_, [&](Int128 value) {
      const Int128 lower = value - (((value % width) + width) % width);
      if (!decimal::fits(lower, result_.precision()))
        throw input_error("a value's partition, `truncate[{}]`, is out of range for {}", width,
                          result_.to_string());
      return lower;
    });
  }
  // Below the least integer it wraps around, as in the library that readers use.
  return mapped<int64_t>(source, rows, result_,
                         [width, is_long = result_.is(TypeKind::bigint)](int64_t value) {
                           const auto lower = static_cast<int64_t>(Int128{value} - floor_mod(value, width));
                           return is_long ? lower : static_cast<int32_t>(lower);
                         });
}

Column Transform::dated(const Column& source, const Selection& rows) const {
  const auto of_date = [this](int64_t days) -> int64_t {
    if (kind_ == Kind::day) return days;
    const CivilDate date = to_civil(days);
    return kind_ == Kind::year ? date.year - epoch_year : ((date.year - epoch_year) * 12) + date.month - 1;
  };
  if (!source.type().is_timestamp()) return mapped<int64_t>(source, rows, result_, of_date);
  return mapped<Timestamp>(source, rows, result_, [&](Timestamp time) { return of_date(date_of(time)); });
}

}  // namespace weir::iceberg
