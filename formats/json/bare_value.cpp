#include "formats/json/bare_value.hpp"

#include "core/ascii.hpp"

namespace weir {
namespace {

size_t skip_digits(std::string_view text, size_t at) {
  while (at < text.size() && ascii::is_digit(text[at])) ++at;
  return at;
}

size_t number_size(std::string_view text) {
  const auto is = [text](size_t at, char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other);
  };
  const size_t first = text.starts_with('-') ? 1 : 0;
  size_t end = skip_digits(text, first);
  if (end == first || (text[first] == '0' && end > first + 1)) return 0;
  if (is(end, '.', '.')) {
    const size_t fraction = end + 1;
    end = skip_digits(text, fraction);
    if (end == fraction) return 0;
  }
  if (is(end, 'e', 'E')) {
    const size_t exponent = end + (is(end + 1, '+', '-') ? 2 : 1);
    end = skip_digits(text, exponent);
    if (end == exponent) return 0;
  }
  return end;
}

}  // namespace

size_t bare_value_size(std::string_view text) {
  if (text.starts_with("true") || text.starts_with("null")) return 4;
  return text.starts_with("false") ? 5 : number_size(text);
}

bool is_fractional(std::string_view value) {
  return ascii::is_digit(value.back()) && skip_digits(value, 1) < value.size();
}

}  // namespace weir
