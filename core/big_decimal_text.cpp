#include "core/big_decimal_text.hpp"

#include "core/number_text.hpp"

namespace weir {

void append_big_decimal(std::string& out, std::string_view digits, int64_t exponent) {
  constexpr int most_leading_zeros = 5;
  const int64_t whole_digits = std::ssize(digits) + exponent;
  if (exponent > 0 || whole_digits < -most_leading_zeros) {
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
