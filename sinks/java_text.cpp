#include "sinks/java_text.hpp"

#include "core/big_decimal_text.hpp"
#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

void append_list(std::string& out, std::string_view brackets, size_t size, auto append_item) {
  out += brackets.front();
  for (RowIndex item = 0; item < size; ++item) {
    if (item > 0) out += ", ";
    append_item(item);
  }
  out += brackets.back();
}

/// Java shows a fraction of a second in groups of three digits.
int grouped_digits(Timestamp time) { return (fraction_digits(time) + 2) / 3 * 3; }

/// A local time leaves out seconds that are zero.
void drop_zero_seconds(std::string& out, Timestamp time) {
  if (time.millis % millis_per_minute == 0 && time.nanos == 0) {
    out.resize(out.size() - std::string_view{":00"}.size());
  }
}

void append_moment(std::string& out, Timestamp time, TypeKind kind) {
  if (kind == TypeKind::time) {
    append_time(out, time.millis, grouped_digits(time));
  } else {
    append_timestamp(out, time, grouped_digits(time), 'T');
  }
  if (kind == TypeKind::timestamp_ltz) {
    out += 'Z';
  } else {
    drop_zero_seconds(out, time);
  }
}

void append_amount(std::string& out, int64_t amount, char unit) {
  if (amount == 0) return;
  append_integer(out, amount);
  out += unit;
}

/// `PT26H3M4.5S`.
void append_duration(std::string& out, Millis duration) {
  out += "PT";
  append_amount(out, duration / millis_per_hour, 'H');
  append_amount(out, duration % millis_per_hour / millis_per_minute, 'M');
  if (const Millis rest = duration % millis_per_minute; rest != 0 || duration == 0) {
    append_double(out, static_cast<double>(rest) / millis_per_second);
    if (out.ends_with(".0")) out.resize(out.size() - 2);
    out += 'S';
  }
}

/// `P14M`.
void append_period(std::string& out, int64_t months) {
  out += months == 0 ? "P0D" : "P";
  append_amount(out, months, 'M');
}

void append_unscaled(std::string& out, Int128 value, int scale) {
  std::string digits;
  append_decimal(digits, value < 0 ? -value : value, 0);
  if (value < 0) out += '-';
  append_big_decimal(out, digits, -scale);
}

void append_bytes(std::string& out, std::string_view bytes) {
  append_list(out, "[]", bytes.size(),
              [&](RowIndex i) { append_integer(out, static_cast<int8_t>(bytes[i])); });
}

void append_collection(std::string& out, const Column& column, ListRef list) {
  const bool is_array = column.type().is(TypeKind::array);
  append_list(out, is_array ? "[]" : "{}", list.size, [&](RowIndex item) {
    append_java_value(out, column.child(0), list.first + item);
    if (!is_array) append_java_value(out += '=', column.child(1), list.first + item);
  });
}

}  // namespace

void append_java_date_time(std::string& out, Timestamp time) {
  append_moment(out, time, TypeKind::timestamp);
}

void append_java_value(std::string& out, const Column& column, RowIndex row) {
  const TypeKind kind = column.type().kind();
  if (column.is_null(row)) {
    out += "null";
    return;
  }
  switch (kind) {
    case TypeKind::boolean: out += column.at<bool>(row) ? "true" : "false"; break;
    case TypeKind::decimal: append_unscaled(out, column.at<Int128>(row), column.type().scale()); break;
    case TypeKind::binary:
    case TypeKind::varbinary: append_bytes(out, column.at<StringRef>(row).view()); break;
    case TypeKind::time: append_moment(out, {column.at<int64_t>(row)}, kind); break;
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: append_moment(out, column.at<Timestamp>(row), kind); break;
    case TypeKind::interval_months: append_period(out, column.at<int64_t>(row)); break;
    case TypeKind::interval_millis: append_duration(out, column.at<int64_t>(row)); break;
    case TypeKind::array:
    case TypeKind::map:
    case TypeKind::multiset: append_collection(out, column, column.at<ListRef>(row)); break;
    case TypeKind::row: append_java_row(out, ChangeKind::insert, column.children(), row); break;
    default: print_value(out, column, row, TimeZone{});
  }
}

void append_java_row(std::string& out, ChangeKind kind, std::span<const Column> columns, RowIndex row) {
  out += symbol_of(kind);
  append_list(out, "[]", columns.size(),
              [&](RowIndex field) { append_java_value(out, columns[field], row); });
}

}  // namespace weir
