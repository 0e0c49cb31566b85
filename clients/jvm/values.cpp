#include "clients/jvm/values.hpp"

#include "clients/value_text.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir::jvm {
namespace {

using Kind = cells::Cell::Kind;
constexpr size_t absent = std::string_view::npos;

void append_value(std::string& out, const Column& column, RowIndex row, const TimeZone& zone) {
  const Type& type = column.type();
  switch (type.kind()) {
    case TypeKind::boolean: out += column.at<bool>(row) ? '1' : '0'; break;
    case TypeKind::decimal: append_decimal(out, column.at<Int128>(row), type.scale()); break;
    case TypeKind::time: append_time(out, column.at<int64_t>(row), 3); break;
    case TypeKind::timestamp:
      append_timestamp(out, zone.to_instant(column.at<Timestamp>(row)), type.precision());
      break;
    default: append_plain(out, column, row);
  }
}

std::string_view part_for(const Type& type, std::string_view text) {
  if (type.is(TypeKind::date)) return text.substr(0, text.find(' '));
  if (type.is(TypeKind::time)) return text.substr(text.find(' ') + 1);
  if (!type.is_integer() && !type.is(TypeKind::boolean)) return text;
  const size_t point = text.find('.');
  return point != absent && text.find_first_not_of('0', point + 1) == absent ? text.substr(0, point) : text;
}

}  // namespace

Kind kind_of(const Type& type) {
  if (type.is_integer()) return Kind::integer;
  switch (type.kind()) {
    case TypeKind::boolean: return Kind::boolean;
    case TypeKind::decimal: return Kind::decimal;
    case TypeKind::float32: return Kind::float32;
    case TypeKind::float64: return Kind::float64;
    case TypeKind::date: return Kind::date;
    case TypeKind::time: return Kind::time;
    case TypeKind::timestamp: return Kind::timestamp;
    case TypeKind::timestamp_ltz: return Kind::instant;
    default: return type.is_binary() ? Kind::bytes : Kind::text;
  }
}

// JDBC wants to know the type of a NULL.
void write_cell(cells::Cells& out, const Column& column, RowIndex row, const TimeZone& zone) {
  const Kind kind = kind_of(column.type());
  if (column.is_null(row)) return out.add({Kind::null, bytes_of(kind)});
  out.add_written(kind, [&](std::string& text) { append_value(text, column, row, zone); });
}

bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text, const TimeZone& zone) {
  return read_plain(column, row, part_for(column.type(), text), zone);
}

}  // namespace weir::jvm
