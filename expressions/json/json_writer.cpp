#include "expressions/json/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/json_text.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"
#include "expressions/text/text_buffer.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

using Kind = JsonValue::Kind;

/// As Java's `BigDecimal` spells the number `digits` over ten to the `scale`.
void append_big_decimal(std::string& out, std::string_view digits, int64_t scale) {
  const int64_t exponent = std::ssize(digits) - 1 - scale;
  if (scale < 0 || exponent < -6) {
    out += digits.front();
    if (digits.size() > 1) out.append(".").append(digits.substr(1));
    out += exponent < 0 ? "E" : "E+";
    append_integer(out, exponent);
  } else if (exponent < 0) {
    out.append("0.").append(-exponent - 1, '0').append(digits);
  } else {
    out += digits.substr(0, exponent + 1);
    if (scale > 0) out.append(".").append(digits.substr(exponent + 1));
  }
}

}  // namespace

bool JsonWriter::can_write(const Type& type) {
  const bool has_keys = type.is(TypeKind::map) || type.is(TypeKind::multiset);
  if (type.is(TypeKind::opaque) || (has_keys && !type.key().is_text())) return false;
  return std::ranges::all_of(type.fields(), [](const Field& field) { return can_write(field.type); });
}

void JsonWriter::clear() {
  text_.clear();
  members_.clear();
  met_duplicate_key_ = false;
}

void JsonWriter::append_verbatim(std::string_view json) {
  TextBuffer::check_size(text_.size() + json.size());
  text_ += json;
}

void JsonWriter::append(const JsonValue& value) {
  switch (value.kind) {
    case Kind::null:
    case Kind::boolean: text_ += value.text; return;
    case Kind::number:
      return numbers_ == Numbers::by_value ? append_number_by_value(value.text) : append_number(value.text);
    case Kind::string: return append_json_string(text_, value.text);
    case Kind::array:
      text_ += '[';
      for (const JsonValue& element : value) {
        if (&element != &*value.begin()) text_ += ',';
        append(element);
      }
      text_ += ']';
      return;
    case Kind::object:
      const size_t object = begin_object();
      for (const JsonValue& member : value) add_member(member.key, &member - &value);
      end_object(object, [&](size_t position) { append(value.subtree()[position]); });
  }
}

void JsonWriter::append(const Column& column, RowIndex row) {
  const Type& type = column.type();
  if (column.is_null(row)) {
    text_ += "null";
  } else if (type.storage() == Storage::list) {
    append_list(column, column.at<ListRef>(row));
  } else if (type.storage() == Storage::row) {
    const size_t object = begin_object();
    for (size_t i = 0; i < type.fields().size(); ++i) add_member(type.fields()[i].name, i);
    end_object(object, [&](size_t field) { append(column.child(field), row); });
  } else {
    append_scalar(column, row);
    TextBuffer::check_size(text_.size());
  }
}

void JsonWriter::append_list(const Column& column, ListRef list) {
  const Column& first = column.child(0);
  if (column.type().is(TypeKind::array)) {
    text_ += '[';
    for (RowIndex row = list.first; row < list.end(); ++row) {
      if (row > list.first) text_ += ',';
      append(first, row);
    }
    text_ += ']';
    return;
  }
  const size_t object = begin_object();
  for (RowIndex row = list.first; row < list.end(); ++row) {
    add_member(first.is_null(row) ? "null" : first.at<StringRef>(row).view(), row);
  }
  end_object(object, [&](size_t row) { append(column.child(1), static_cast<RowIndex>(row)); });
}

void JsonWriter::append_scalar(const Column& column, RowIndex row) {
  const Type& type = column.type();
  if (type.is_text()) return append_json_string(text_, column.at<StringRef>(row).view());
  if (type.is_integer()) return append_integer(text_, column.at<int64_t>(row));
  if (type.is(TypeKind::boolean)) return append_verbatim(column.at<bool>(row) ? "true" : "false");
  if (type.is(TypeKind::variant)) return append_verbatim(column.at<StringRef>(row).view());
  std::string text;
  if (type.is_floating()) {
    append_double(text, column.at<double>(row));
    if (std::isfinite(column.at<double>(row))) return append_number(text);
  } else if (type.is_binary()) {
    append_base64(text, column.at<StringRef>(row).view());
  } else if (type.is_timestamp()) {
    const Timestamp time = column.at<Timestamp>(row);
    append_timestamp(text, time, fraction_digits(time), 'T');
    if (type.is(TypeKind::timestamp_ltz)) text += 'Z';
  } else {
    print_value(text, column, row, {});
    if (type.is(TypeKind::decimal)) return append_number(text);
  }
  append_json_string(text_, text);
}

void JsonWriter::append_number(std::string_view number) {
  if (std::ranges::all_of(number, ascii::is_digit)) return append_verbatim(number);
  const bool negative = number.starts_with('-');
  const size_t mark = number.find_first_of("eE");
  const std::string_view mantissa = number.substr(0, mark).substr(negative ? 1 : 0);
  const size_t point = mantissa.find('.');
  int64_t scale = point == std::string_view::npos ? 0 : static_cast<int64_t>(mantissa.size() - point - 1);
  if (mark != std::string_view::npos) {
    const std::optional<int64_t> exponent = parse_integer(number.substr(mark + 1));
    if (!exponent || !fits_integer(*exponent, TypeKind::integer)) return append_verbatim(number);
    scale -= *exponent;
  }
  scratch_ = mantissa;
  std::erase(scratch_, '.');
  const size_t first = std::min(scratch_.find_first_not_of('0'), scratch_.size() - 1);
  if (negative && scratch_[first] != '0') text_ += '-';
  append_big_decimal(text_, std::string_view{scratch_}.substr(first), scale);
}

void JsonWriter::append_number_by_value(std::string_view number) {
  const bool is_decimal = number.find_first_of("eE") == std::string_view::npos &&
                          std::ranges::count_if(number, ascii::is_digit) <= Type::max_decimal_precision;
  if (!is_decimal) return append_double(text_, *parse_double(number));
  if (number.find('.') != std::string_view::npos) {
    number = number.substr(0, number.find_last_not_of('0') + 1);
    if (number.ends_with('.')) number.remove_suffix(1);
  }
  text_ += number == "-0" ? "0" : number;
}

size_t JsonWriter::sort_members(size_t first) {
  const std::span<Member> members = std::span{members_}.subspan(first);
  std::ranges::sort(members, [](const Member& left, const Member& right) {
    return std::tie(left.key, right.position) < std::tie(right.key, left.position);
  });
  const size_t duplicates = std::ranges::unique(members, {}, &Member::key).size();
  met_duplicate_key_ = met_duplicate_key_ || duplicates > 0;
  return members_.size() - duplicates;
}

void JsonWriter::append_key(size_t member, size_t first) {
  if (member > first) text_ += ',';
  append_json_string(text_, members_[member].key);
  text_ += ':';
}

}  // namespace weir
