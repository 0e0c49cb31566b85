#include "expressions/text/number_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "core/number_text.hpp"

namespace weir {
namespace {

using Directive = JavaFormat::Directive;

/// A magnitude in decimal. Java rounds the shortest digits that stand for a double, not its exact value, so
/// `%.1f` of 0.35 is 0.4, where C's is 0.3.
class Digits {
public:
  explicit Digits(double magnitude) {
    std::array<char, 32> text{};
    const std::string_view scientific{
        text.data(), std::to_chars(text.begin(), text.end(), magnitude, std::chars_format::scientific).ptr};
    const size_t mark = scientific.find('e');
    digits_ = scientific.substr(0, mark);
    std::erase(digits_, '.');
    exponent_ = static_cast<int>(*parse_integer(scientific.substr(mark + 1)));
  }

  Digits(Int128 magnitude, int scale) {
    append_decimal(digits_, magnitude, 0);
    exponent_ = magnitude == 0 ? 0 : static_cast<int>(digits_.size()) - 1 - scale;
  }

  /// The power of ten of the first digit.
  int exponent() const { return exponent_; }

  /// Halves round up.
  void round_to(int significant) {
    if (significant >= std::ssize(digits_)) return;
    const bool rounds_up = significant >= 0 && digits_[significant] >= '5';
    digits_.resize(std::max(significant, 0));
    if (!rounds_up) return;
    while (digits_.ends_with('9')) digits_.pop_back();
    if (digits_.empty()) {
      digits_ += '1';
      ++exponent_;
    } else {
      ++digits_.back();
    }
  }

  /// Appends the digits from one power of ten down to another.
  void append(std::string& out, int highest, int lowest) const {
    for (int index = exponent_ - highest; index <= exponent_ - lowest; ++index) {
      out += index >= 0 && index < std::ssize(digits_) ? digits_[index] : '0';
    }
  }

private:
  std::string digits_;
  int exponent_ = 0;
};

void group_thousands(std::string& digits) {
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
}

void fill_with_zeros(std::string& text, size_t position, const Directive& directive) {
  if (directive.has('0') && text.size() < directive.width)
    text.insert(position, directive.width - text.size(), '0');
}

/// Returns the length of what it put in front.
size_t add_sign(std::string& text, const Directive& directive, bool negative) {
  char sign = directive.has('+') ? '+' : directive.has(' ') ? ' ' : '\0';
  if (negative) sign = directive.has('(') ? '(' : '-';
  if (sign == '\0') return 0;
  text.insert(0, 1, sign);
  if (sign == '(') text += ')';
  return 1;
}

void format_fixed(std::string& out, const Directive& directive, Digits digits, int decimals) {
  digits.round_to(digits.exponent() + 1 + decimals);
  digits.append(out, std::max(digits.exponent(), 0), 0);
  if (directive.has(',')) group_thousands(out);
  if (decimals > 0 || directive.has('#')) out += '.';
  digits.append(out, -1, -decimals);
}

void format_scientific(std::string& out, Digits digits, int decimals) {
  digits.round_to(1 + decimals);
  const int exponent = digits.exponent();
  digits.append(out, exponent, exponent - decimals);
  if (decimals > 0) out.insert(1, 1, '.');
  out += exponent < 0 ? "e-" : "e+";
  append_padded(out, std::abs(exponent), 2);
}

void format_digits(std::string& out, const Directive& directive, Digits digits, bool negative) {
  out.clear();
  const int precision = directive.precision.value_or(6);
  if (directive.conversion == 'f') {
    format_fixed(out, directive, std::move(digits), precision);
  } else if (directive.conversion == 'e') {
    format_scientific(out, std::move(digits), precision);
  } else {
    const int significant = std::max(precision, 1);
    digits.round_to(significant);
    const int exponent = digits.exponent();
    if (exponent >= -4 && exponent < significant) {
      format_fixed(out, directive, std::move(digits), significant - 1 - exponent);
    } else {
      format_scientific(out, std::move(digits), significant - 1);
    }
  }
  fill_with_zeros(out, add_sign(out, directive, negative), directive);
}

uint64_t twos_complement(int64_t value, TypeKind kind) {
  switch (kind) {
    case TypeKind::tinyint: return static_cast<uint8_t>(value);
    case TypeKind::smallint: return static_cast<uint16_t>(value);
    case TypeKind::integer: return static_cast<uint32_t>(value);
    default: return value;
  }
}

}  // namespace

void format_integer(std::string& out, const Directive& directive, int64_t value, TypeKind kind) {
  out.clear();
  if (directive.conversion == 'd') {
    append_padded(out, value < 0 ? -static_cast<uint64_t>(value) : value, 1);
    if (directive.has(',')) group_thousands(out);
    fill_with_zeros(out, add_sign(out, directive, value < 0), directive);
    return;
  }
  const bool is_octal = directive.conversion == 'o';
  if (directive.has('#')) out += is_octal ? "0" : "0x";
  const size_t prefix = out.size();
  std::array<char, 24> text{};
  out.append(text.data(),
             std::to_chars(text.begin(), text.end(), twos_complement(value, kind), is_octal ? 8 : 16).ptr);
  fill_with_zeros(out, prefix, directive);
}

void format_fraction(std::string& out, const Directive& directive, double value) {
  if (std::isfinite(value)) {
    format_digits(out, directive, Digits{std::abs(value)}, std::signbit(value));
    return;
  }
  out = std::isnan(value) ? "NaN" : "Infinity";
  if (std::isinf(value)) add_sign(out, directive, value < 0);
}

void format_fraction(std::string& out, const Directive& directive, Int128 value, int scale) {
  format_digits(out, directive, Digits{value < 0 ? -value : value, scale}, value < 0);
}

}  // namespace weir
