#include "expressions/text/java_format.hpp"

#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "expressions/text/case_mapping.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/number_format.hpp"

namespace weir {
namespace {

using Directive = JavaFormat::Directive;

bool is_one_of(char c, std::string_view set) { return set.find(c) != not_found; }

std::string_view take_while(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

/// A number too large for any result is cut to one that still is.
std::optional<int> take_number(std::string_view& text) {
  constexpr int64_t too_large = TextBuffer::max_bytes + 1;
  const std::string_view digits = take_while(text, "0123456789");
  if (digits.empty()) return std::nullopt;
  return static_cast<int>(std::min(parse_integer(digits).value_or(too_large), too_large));
}

/// The `2$` of `%2$s`.
std::optional<int> take_position(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<int> position = take_number(rest);
  if (!position || !rest.starts_with('$')) return std::nullopt;
  text = rest.substr(1);
  return position;
}

std::string_view allowed_flags(char conversion) {
  switch (conversion) {
    case 'd':
    case 'g': return "-+ 0,(<";
    case 'o':
    case 'x': return "-#0<";
    case 'e': return "-#+ 0(<";
    case 'f': return "-#+ 0,(<";
    default: return "-<";
  }
}

bool is_well_formed(const Directive& directive) {
  if (!is_one_of(directive.conversion, directive.upper_case ? "sbcxeg" : "sbcdoxefg%n")) return false;
  if (directive.flags.find_first_not_of(allowed_flags(directive.conversion)) != not_found) return false;
  if (directive.precision && !is_one_of(directive.conversion, "sbefg")) return false;
  if (directive.has('-') && directive.has('0')) return false;
  return directive.width > 0 || !(directive.has('-') || directive.has('0'));
}

/// Reads what follows a directive's position.
bool read_directive(std::string_view& format, Directive& directive) {
  directive.flags = take_while(format, "-#+ 0,(<");
  directive.width = take_number(format).value_or(0);
  if (format.starts_with('.')) {
    format.remove_prefix(1);
    directive.precision = take_number(format);
    if (!directive.precision) return false;
  }
  if (format.empty()) return false;
  directive.upper_case = ascii::is_upper(format.front());
  directive.conversion = ascii::to_lower(format.front());
  format.remove_prefix(1);
  if (is_one_of(directive.conversion, "tha")) {
    throw input_error("the conversion %{} is not supported", directive.conversion)
        .hint("format dates and times with DATE_FORMAT, and insert them with %s");
  }
  return is_well_formed(directive);
}

void format_plainly(std::string& out, const Column& column, RowIndex row) {
  const Type& type = column.type();
  out.clear();
  switch (type.storage()) {
    case Storage::boolean: out = column.at<bool>(row) ? "true" : "false"; break;
    case Storage::int64: append_integer(out, column.at<int64_t>(row)); break;
    case Storage::decimal: append_decimal(out, column.at<Int128>(row), type.scale()); break;
    case Storage::string: out = column.at<StringRef>(row).view(); break;
    default:
      if (type.is(TypeKind::float32)) {
        append_float(out, static_cast<float>(column.at<double>(row)));
      } else {
        append_double(out, column.at<double>(row));
      }
  }
}

bool format_character(std::string& out, int64_t code_point) {
  if (code_point < 0 || code_point > 0x10FFFF) return false;
  out.clear();
  utf8::append(out, static_cast<char32_t>(code_point));
  return true;
}

/// False if the conversion is not for this type.
bool format_number(std::string& out, const Directive& directive, const Column& column, RowIndex row) {
  const Type& type = column.type();
  if (directive.conversion == 'c') return type.is_integer() && format_character(out, column.at<int64_t>(row));
  if (is_one_of(directive.conversion, "dox")) {
    if (!type.is_integer()) return false;
    format_integer(out, directive, column.at<int64_t>(row), type.kind());
  } else if (type.is(TypeKind::decimal)) {
    format_fraction(out, directive, column.at<Int128>(row), type.scale());
  } else {
    if (!type.is_floating()) return false;
    format_fraction(out, directive, column.at<double>(row));
  }
  return true;
}

void append_justified(TextBuffer& out, const Directive& directive, std::string_view text) {
  const size_t spaces = directive.width - std::min(directive.width, utf16::length(text));
  if (!directive.has('-')) out.repeat(" ", spaces);
  if (directive.upper_case) {
    append_upper(out, text);
  } else {
    out.append(text);
  }
  if (directive.has('-')) out.repeat(" ", spaces);
}

}  // namespace

JavaFormat::JavaFormat(std::string_view format) {
  size_t next_argument = 0;
  size_t last_argument = not_found;
  while (well_formed_) {
    const size_t percent = format.find('%');
    Directive& directive =
        directives_.emplace_back(Directive{.text_before = std::string{format.substr(0, percent)}});
    if (percent == not_found) return;
    format.remove_prefix(percent + 1);
    const std::optional<int> position = take_position(format);
    well_formed_ = read_directive(format, directive);
    if (is_one_of(directive.conversion, "%n")) continue;
    if (!directive.has('<')) last_argument = position ? static_cast<size_t>(*position - 1) : next_argument++;
    directive.argument = last_argument;
  }
}

bool JavaFormat::append(TextBuffer& out, std::span<const Column> arguments, RowIndex row) {
  if (!well_formed_) return false;
  for (const Directive& directive : directives_) {
    out.append(directive.text_before);
    if (directive.conversion == 0) break;
    if (is_one_of(directive.conversion, "%n")) {
      append_justified(out, directive, directive.conversion == '%' ? "%" : "\n");
    } else if (directive.argument >= arguments.size() ||
               !append_value(out, directive, arguments[directive.argument], row)) {
      return false;
    }
  }
  return true;
}

bool JavaFormat::append_value(TextBuffer& out, const Directive& directive, const Column& argument,
                              RowIndex row) {
  const bool is_null = argument.is_null(row);
  if (directive.conversion == 'b') {
    value_ =
        !is_null && (!argument.type().is(TypeKind::boolean) || argument.at<bool>(row)) ? "true" : "false";
  } else if (is_null) {
    value_ = "null";
  } else if (directive.conversion == 's') {
    format_plainly(value_, argument, row);
  } else {
    if (!format_number(value_, directive, argument, row)) return false;
    append_justified(out, directive, value_);
    return true;
  }
  append_justified(out, directive,
                   directive.precision ? utf16::prefix(value_, *directive.precision) : value_);
  return true;
}

}  // namespace weir
