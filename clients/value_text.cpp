#include "clients/value_text.hpp"

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

std::optional<bool> read_boolean(std::string_view text) {
  if (text == "t" || ascii::equal_ignoring_case(text, "true")) return true;
  if (text == "f" || ascii::equal_ignoring_case(text, "false")) return false;
  const auto number = parse_integer(text);
  return number ? std::optional{*number != 0} : std::nullopt;
}

std::optional<int64_t> read_int64(std::string_view text, TypeKind kind) {
  if (kind == TypeKind::date) return parse_date(text);
  if (kind == TypeKind::time) return parse_time(text);
  const auto number = parse_integer(text);
  return number && fits_integer(*number, kind) ? number : std::nullopt;
}

std::optional<double> read_float64(std::string_view text, TypeKind kind) {
  if (kind == TypeKind::float64) return parse_double(text);
  return parse_float(text);
}

std::optional<Int128> read_decimal(std::string_view text, const Type& type) {
  const ParsedDecimal parsed = parse_decimal(text, type.precision(), type.scale());
  return parsed.status == ParsedDecimal::Status::ok ? std::optional{parsed.value} : std::nullopt;
}

std::optional<Timestamp> read_timestamp(std::string_view text, const Type& type, const TimeZone& zone) {
  const bool is_instant = type.is(TypeKind::timestamp_ltz);
  const size_t sign = text.find_first_of("+-Z", text.find(':'));
  const auto reading = parse_timestamp(text.substr(0, sign), type.precision());
  if (!reading) return std::nullopt;
  if (sign == std::string_view::npos) return is_instant ? zone.to_instant(*reading) : *reading;
  const auto offset = parse_utc_offset(text.substr(sign));
  if (!offset) return std::nullopt;
  const Timestamp instant{reading->millis - *offset, reading->nanos};
  return is_instant ? instant : zone.to_local(instant);
}

}  // namespace

void append_plain(std::string& out, const Column& column, RowIndex row) {
  if (column.type().storage() == Storage::string) {
    out += column.at<StringRef>(row).view();
  } else {
    print_value(out, column, row, TimeZone{});
  }
}

bool is_plain(const Type& type) {
  return type.is(TypeKind::boolean) || type.is_numeric() || type.is_text() || type.is_binary() ||
         type.is_datetime();
}

bool read_plain(ColumnBuilder& column, RowIndex row, std::string_view text, const TimeZone& zone) {
  const auto set = [&]<class T>(const std::optional<T>& value) {
    if (value) column.set<T>(row, *value);
    return value.has_value();
  };
  const Type& type = column.type();
  switch (type.storage()) {
    case Storage::boolean: return set(read_boolean(text));
    case Storage::int64: return set(read_int64(text, type.kind()));
    case Storage::float64: return set(read_float64(text, type.kind()));
    case Storage::decimal: return set(read_decimal(text, type));
    case Storage::timestamp: return set(read_timestamp(text, type, zone));
    case Storage::string: column.set_text(row, text); return true;
    default: return false;
  }
}

Error misfit(const Field& column, std::optional<std::string_view> text) {
  return input_error("the column `{}` is {}, but the server has {} in it", column.name,
                     column.type.to_string(), text ? quoted_excerpt(*text) : "NULL");
}

}  // namespace weir
