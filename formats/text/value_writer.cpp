#include "formats/text/value_writer.hpp"

#include "core/base64.hpp"
#include "core/big_decimal_text.hpp"
#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir {

void append_value(std::string& out, const Column& column, RowIndex row, ValueStyle style) {
  const Type& type = column.type();
  switch (type.kind()) {
    case TypeKind::boolean: out += column.at<bool>(row) ? "true" : "false"; return;
    case TypeKind::float32: return append_float(out, static_cast<float>(column.at<double>(row)));
    case TypeKind::float64: return append_double(out, column.at<double>(row));
    case TypeKind::character:
    case TypeKind::varchar: out += column.at<StringRef>(row).view(); return;
    case TypeKind::binary:
    case TypeKind::varbinary: return append_base64(out, column.at<StringRef>(row).view());
    case TypeKind::date: return append_date(out, column.at<int64_t>(row));
    case TypeKind::time:
      return append_time(out, column.at<int64_t>(row), fraction_digits({column.at<int64_t>(row), 0}));
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: {
      const Timestamp time = column.at<Timestamp>(row);
      append_timestamp(out, time, fraction_digits(time), style.time_separator);
      if (type.is(TypeKind::timestamp_ltz)) out += 'Z';
      return;
    }
    case TypeKind::decimal: {
      const Int128 value = column.at<Int128>(row);
      if (style.plain_decimals) return append_decimal(out, value, type.scale());
      if (value < 0) out += '-';
      std::string digits;
      append_decimal(digits, value < 0 ? -value : value, 0);
      return append_stripped_decimal(out, digits, -type.scale());
    }
    default: return append_integer(out, column.at<int64_t>(row));
  }
}

TextPrefetcher::TextPrefetcher(const Batch& batch) : rows_{batch.rows()} {
  for (const Column& column : batch.columns()) {
    if (column.type().is_text()) columns_.push_back(column.view<StringRef>());
  }
}

void ValueWriter::write_other(RecordOutput& out, RowIndex row) {
  const Type& type = column_.type();
  if (type.is_timestamp() && write_timestamp(out, column_.at<Timestamp>(row))) {
    if (type.is(TypeKind::timestamp_ltz)) out.add('Z');
    return;
  }
  scratch_.clear();
  append_value(scratch_, column_, row, style_);
  out.add(scratch_);
}

/// False, with nothing written, for a time that has an unusual year or a fraction of a millisecond.
bool ValueWriter::write_timestamp(RecordOutput& out, Timestamp time) {
  if (time.nanos != 0) return false;
  if (time.millis < second_ || time.millis - second_ >= millis_per_second) [[unlikely]] {
    scratch_.clear();
    append_timestamp(scratch_, time, 0, style_.time_separator);
    if (scratch_.size() != second_text_.size()) return false;
    scratch_.copy(second_text_.data(), second_text_.size());
    second_ = time.millis - floor_mod(time.millis, millis_per_second);
  }
  char* to = out.room_for(0);
  store(to, second_text_);
  to += second_text_.size();
  const uint64_t digits = padded::eight_digits(time.millis - second_) >> 32U;
  store(to, digits ^ load<uint32_t>(".000"));
  out.added_until(to + ((std::bit_width(digits) + 7) / 8));
  return true;
}

void append_stripped_decimal(std::string& out, std::string_view digits, int64_t exponent) {
  while (digits.starts_with('0')) digits.remove_prefix(1);
  for (; digits.ends_with('0'); ++exponent) digits.remove_suffix(1);
  append_big_decimal(out, digits.empty() ? "0" : digits, digits.empty() ? 0 : exponent);
}

}  // namespace weir
