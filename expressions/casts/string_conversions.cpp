#include "core/utf8.hpp"
#include "expressions/casts/conversion.hpp"
#include "expressions/lift.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/text_buffer.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

/// Cuts and pads text or bytes to the length of a type.
class LengthFitter {
public:
  explicit LengthFitter(const Conversion& conversion)
      : length_{static_cast<size_t>(conversion.to.length())},
        is_text_{conversion.to.is_text()},
        pads_{conversion.to.is(TypeKind::character) || conversion.to.is(TypeKind::binary)} {
    if (pads_) TextBuffer::check_size(length_);
  }

  std::string_view operator()(std::string_view value) {
    if (value.size() > length_) value = is_text_ ? utf8::prefix(value, length_) : value.substr(0, length_);
    if (!pads_) return value;
    padded_ = value;
    return padded_.append(length_ - (is_text_ ? utf8::length(value) : value.size()), is_text_ ? ' ' : '\0');
  }

private:
  size_t length_;
  bool is_text_;
  bool pads_;
  std::string padded_;
};

/// Inside a nested value too, CAST reads bytes as text instead of showing them in hexadecimal.
Type with_text_for_bytes(const Type& type) {
  if (type.is_binary()) return Type::string();
  if (!type.is_nested()) return type;
  std::vector<Type> inner = types_of(type.fields());
  for (Type& child : inner) child = with_text_for_bytes(child);
  return type.with_inner_types(inner);
}

class Printer {
public:
  explicit Printer(const Conversion& conversion)
      : printed_type_{with_text_for_bytes(conversion.from)}, zone_{conversion.zone}, fit_{conversion} {
    if (printed_type_ != conversion.from)
      decode_bytes_ = convert(conversion.between(conversion.from, printed_type_));
  }

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    const Column values = decode_bytes_ ? decode_bytes_->apply(printed_type_, inputs, rows) : inputs[0];
    for (const RowIndex row : rows) {
      text_.clear();
      print_value(text_, values, row, zone_);
      out.set_text(row, fit_(text_));
    }
  }

private:
  Type printed_type_;
  std::optional<ColumnFunction> decode_bytes_;
  TimeZone zone_;
  LengthFitter fit_;
  std::string text_;
};

}  // namespace

ColumnFunction convert_to_string(const Conversion& conversion) {
  if (conversion.from.storage() != Storage::string) return {.loop = Printer{conversion}};
  if (!conversion.from.is_binary() || conversion.to.is_binary()) return lift(LengthFitter{conversion});
  return lift([fit = LengthFitter{conversion}, scratch = std::string{}](std::string_view bytes) mutable {
    return fit(as_valid_utf8(bytes, scratch));
  });
}

}  // namespace weir
