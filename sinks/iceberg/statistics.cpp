#include "sinks/iceberg/statistics.hpp"

#include <bit>
#include <cmath>

#include "core/big_endian.hpp"
#include "core/compare.hpp"
#include "core/storage.hpp"
#include "core/utf8.hpp"
#include "sinks/iceberg/micros.hpp"
#include "weir/column_builder.hpp"

namespace weir::iceberg {
namespace {

struct Extremes {
  RowIndex least = no_row;
  RowIndex greatest = no_row;
  int64_t nulls = 0;
  int64_t nans = 0;
};

template <class T>
Extremes find_extremes(ColumnView<T> values, const Selection& rows) {
  Extremes found;
  T least{};
  T greatest{};
  for (const RowIndex row : rows) {
    if (values.is_null(row)) {
      ++found.nulls;
      continue;
    }
    const T& value = values[row];
    if constexpr (std::is_same_v<T, double>) {
      if (std::isnan(value)) {
        ++found.nans;
        continue;
      }
    }
    if (found.least == no_row) {
      least = greatest = value;
      found.least = found.greatest = row;
    } else if (greatest < value) {
      greatest = value;
      found.greatest = row;
    } else if (value < least) {
      least = value;
      found.least = row;
    }
  }
  return found;
}

/// Keeps nothing else of the column alive.
Column copy_of(const Column& column, RowIndex row) {
  ColumnBuilder copy{column.type(), 1};
  copy.gather(0, column, {&row, 1}, ColumnBuilder::Strings::copy);
  return std::move(copy).finish();
}

template <class T>
std::string little_endian(T value) {
  return std::string{bytes_of(value)};
}

/// `zero` stands for both zeros, which are equal here but not to readers.
std::string binary_form(const Type& type, const Column& value, double zero) {
  switch (type.storage()) {
    case Storage::boolean: return little_endian<uint8_t>(value.at<bool>(0) ? 1 : 0);
    case Storage::string: return std::string{value.at<StringRef>(0).view()};
    case Storage::timestamp: return little_endian(micros_of(value.at<Timestamp>(0)));
    case Storage::decimal: {
      std::string bytes;
      big_endian::append(bytes, value.at<Int128>(0), big_endian::shortest_size(value.at<Int128>(0)));
      return bytes;
    }
    case Storage::float64: {
      const double real = value.at<double>(0) == 0 ? zero : value.at<double>(0);
      return type.is(TypeKind::float64) ? little_endian(std::bit_cast<uint64_t>(real))
                                        : little_endian(std::bit_cast<uint32_t>(static_cast<float>(real)));
    }
    default: {
      const int64_t number = value.at<int64_t>(0);
      if (type.is(TypeKind::time)) return little_endian(number * micros_per_milli);
      return type.is(TypeKind::bigint) ? little_endian(number) : little_endian(static_cast<int32_t>(number));
    }
  }
}

/// The readers of a `fixed` or a `uuid` want all of its bytes.
std::string_view cut(const Type& type, std::string_view bytes, size_t length) {
  if (type.is_text()) return utf8::prefix(bytes, length);
  return type.is(TypeKind::varbinary) ? bytes.substr(0, length) : bytes;
}

/// The least that is greater than all which start with `prefix`, and no longer.
std::optional<std::string> bytes_after(std::string prefix) {
  while (prefix.ends_with('\xFF')) prefix.pop_back();
  if (prefix.empty()) return std::nullopt;
  prefix.back() = static_cast<char>(static_cast<unsigned char>(prefix.back()) + 1);
  return prefix;
}

std::optional<std::string> text_after(std::string prefix) {
  constexpr char32_t before_surrogates = 0xD7FF;
  constexpr char32_t after_surrogates = 0xE000;
  constexpr char32_t last_code_point = 0x10FFFF;
  while (!prefix.empty()) {
    size_t start = prefix.size() - 1;
    while (start > 0 && !utf8::starts_character(prefix[start])) --start;
    const utf8::Character last = utf8::first_character(std::string_view{prefix}.substr(start));
    prefix.resize(start);
    if (!last.valid || last.code_point == last_code_point) continue;
    utf8::append(prefix, last.code_point == before_surrogates ? after_surrogates : last.code_point + 1);
    return prefix;
  }
  return std::nullopt;
}

/// Readers refuse a bound of text that is not UTF-8.
std::optional<std::string> if_readable(const Type& type, std::optional<std::string> bound) {
  if (bound && type.is_text() && !utf8::is_valid(*bound)) bound.reset();
  return bound;
}

}  // namespace

void Statistics::add(const Column& column, const Selection& rows) {
  const Extremes found = visit_scalar(
      type_.storage(), [&]<class T>(std::type_identity<T>) { return find_extremes(column.view<T>(), rows); });
  nulls_ += found.nulls;
  nans_ += found.nans;
  if (found.least == no_row) return;
  if (!least_ || std::is_lt(compare_values(column, found.least, *least_, 0)))
    least_ = copy_of(column, found.least);
  if (!greatest_ || std::is_gt(compare_values(column, found.greatest, *greatest_, 0)))
    greatest_ = copy_of(column, found.greatest);
}

std::optional<std::string> Statistics::lower_bound(size_t length) const {
  if (!least_) return std::nullopt;
  const std::string whole = binary_form(type_, *least_, -0.0);
  return if_readable(type_, std::string{cut(type_, whole, length)});
}

std::optional<std::string> Statistics::upper_bound(size_t length) const {
  if (!greatest_) return std::nullopt;
  const std::string whole = binary_form(type_, *greatest_, 0.0);
  const std::string prefix{cut(type_, whole, length)};
  if (prefix.size() == whole.size()) return if_readable(type_, whole);
  return if_readable(type_, type_.is_text() ? text_after(prefix) : bytes_after(prefix));
}

}  // namespace weir::iceberg
