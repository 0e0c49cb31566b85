#include "weir/print.hpp"

#include "core/hex.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

void print_bytes(std::string& out, std::string_view bytes) {
  out += "x'";
  for (const char byte : bytes) out += hex::lower(byte);
  out += '\'';
}

void print_children(std::string& out, const Column& column, RowIndex row, std::string_view separator,
                    const TimeZone& zone) {
  for (size_t i = 0; i < column.children().size(); ++i) {
    if (i > 0) out += separator;
    if (!column.type().class_name().empty()) out.append(column.type().fields()[i].name).append("=");
    print_value(out, column.child(i), row, zone);
  }
}

void print_row(std::string& out, const Column& column, RowIndex row, const TimeZone& zone) {
  out += '(';
  print_children(out, column, row, ", ", zone);
  out += ')';
}

void print_list(std::string& out, const Column& column, ListRef list, const TimeZone& zone) {
  const std::string_view brackets = column.type().is(TypeKind::array) ? "[]" : "{}";
  out += brackets.front();
  for (RowIndex row = list.first; row < list.end(); ++row) {
    if (row > list.first) out += ", ";
    print_children(out, column, row, "=", zone);
  }
  out += brackets.back();
}

void print_word(std::string& out, std::string_view word) { out += word; }

}  // namespace

void print_value(std::string& out, const Column& column, RowIndex row, const TimeZone& zone) {
  const Type& type = column.type();
  switch (column.is_null(row) ? TypeKind::null : type.kind()) {
    case TypeKind::null: return print_word(out, "NULL");
    case TypeKind::boolean: return print_word(out, column.at<bool>(row) ? "TRUE" : "FALSE");
    case TypeKind::tinyint:
    case TypeKind::smallint:
    case TypeKind::integer:
    case TypeKind::bigint: return append_integer(out, column.at<int64_t>(row));
    case TypeKind::decimal: return append_decimal(out, column.at<Int128>(row), type.scale());
    case TypeKind::float32: return append_float(out, static_cast<float>(column.at<double>(row)));
    case TypeKind::float64: return append_double(out, column.at<double>(row));
    case TypeKind::variant:
    case TypeKind::character:
    case TypeKind::varchar: return print_word(out, column.at<StringRef>(row).view());
    case TypeKind::binary:
    case TypeKind::varbinary: return print_bytes(out, column.at<StringRef>(row).view());
    case TypeKind::date: return append_date(out, column.at<int64_t>(row));
    case TypeKind::time: return append_time(out, column.at<int64_t>(row), type.precision());
    case TypeKind::timestamp: return append_timestamp(out, column.at<Timestamp>(row), type.precision());
    case TypeKind::timestamp_ltz:
      return append_timestamp(out, zone.to_local(column.at<Timestamp>(row)), type.precision());
    case TypeKind::interval_months: return append_interval_months(out, column.at<int64_t>(row));
    case TypeKind::interval_millis: return append_interval_millis(out, column.at<int64_t>(row));
    case TypeKind::array:
    case TypeKind::map:
    case TypeKind::multiset: return print_list(out, column, column.at<ListRef>(row), zone);
    case TypeKind::row: return print_row(out, column, row, zone);
    case TypeKind::opaque: return print_word(out, "RAW");
  }
}

std::string value_text(const Column& column, RowIndex row, const TimeZone& zone) {
  std::string text;
  print_value(text, column, row, zone);
  return text;
}

}  // namespace weir
