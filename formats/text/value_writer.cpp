#include "formats/text/value_writer.hpp"

#include "core/base64.hpp"
#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

/// Without trailing zeros; nothing for a whole second.
void append_fraction(std::string& out, int64_t nanos) {
  if (nanos == 0) return;
  out += '.';
  if (nanos % nanos_per_milli == 0) {
    append_padded(out, nanos / nanos_per_milli, 3);
  } else {
    append_padded(out, nanos, Type::max_time_precision);
  }
  while (out.back() == '0') out.pop_back();
}

}  // namespace

void ValueWriter::append(std::string& out, RowIndex row) {
  const Type& type = column_.type();
  switch (type.kind()) {
    case TypeKind::boolean: out += column_.at<bool>(row) ? "true" : "false"; return;
    case TypeKind::float32: return append_float(out, static_cast<float>(column_.at<double>(row)));
    case TypeKind::float64: return append_double(out, column_.at<double>(row));
    case TypeKind::character:
    case TypeKind::varchar: out += column_.at<StringRef>(row).view(); return;
    case TypeKind::binary:
    case TypeKind::varbinary: return append_base64(out, column_.at<StringRef>(row).view());
    case TypeKind::date: return append_date(out, column_.at<int64_t>(row));
    case TypeKind::time:
      append_time(out, column_.at<int64_t>(row), 0);
      return append_fraction(out, nanos_of_second({column_.at<int64_t>(row), 0}));
    case TypeKind::timestamp: return append_timestamp(out, column_.at<Timestamp>(row));
    case TypeKind::timestamp_ltz:
      append_timestamp(out, column_.at<Timestamp>(row));
      out += 'Z';
      return;
    case TypeKind::decimal: {
      const Int128 value = column_.at<Int128>(row);
      if (style_.plain_decimals) return append_decimal(out, value, type.scale());
      if (value < 0) out += '-';
      std::string digits;
      append_decimal(digits, value < 0 ? -value : value, 0);
      return append_stripped_decimal(out, digits, -type.scale());
    }
    default: return append_integer(out, column_.at<int64_t>(row));
  }
}

void ValueWriter::append_timestamp(std::string& out, Timestamp time) {
  const int64_t second = floor_div(time.millis, millis_per_second);
  if (second != second_ || second_text_.empty()) {
    second_ = second;
    second_text_.clear();
    weir::append_timestamp(second_text_, time, 0, style_.time_separator);
  }
  out += second_text_;
  append_fraction(out, nanos_of_second(time));
}

void append_stripped_decimal(std::string& out, std::string_view digits, int64_t exponent) {
  while (digits.starts_with('0')) digits.remove_prefix(1);
  for (; digits.ends_with('0'); ++exponent) digits.remove_suffix(1);
  const int64_t whole_digits = std::ssize(digits) + exponent;
  if (digits.empty()) {
    out += '0';
  } else if (exponent > 0 || whole_digits < -5) {
    out += digits.front();
    if (digits.size() > 1) out.append(".").append(digits.substr(1));
    out += whole_digits > 0 ? "E+" : "E";
    append_integer(out, whole_digits - 1);
  } else if (whole_digits <= 0) {
    out.append("0.").append(-whole_digits, '0').append(digits);
  } else {
    out += digits.substr(0, whole_digits);
    if (exponent < 0) out.append(".").append(digits.substr(whole_digits));
  }
}

}  // namespace weir
