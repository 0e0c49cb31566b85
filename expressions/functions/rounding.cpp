#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/decimal.hpp"
#include "core/number_text.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/numeric_result.hpp"
#include "expressions/overflow.hpp"

namespace weir {
namespace {

using decimal::powers_of_ten;
constexpr int max_digits = Type::max_decimal_precision;

enum class Rounding : uint8_t { half_away_from_zero, toward_zero };

/// `value` without its last `count` digits.
Int128 drop_digits(Int128 value, int64_t count, Rounding rounding) {
  if (count > max_digits) return 0;
  return rounding == Rounding::toward_zero ? value / powers_of_ten[count]
                                           : decimal::divide_rounded(value, powers_of_ten[count]);
}

/// Rounding to more or fewer places than this changes nothing more, in any type.
int bounded_places(int64_t places) { return static_cast<int>(std::clamp<int64_t>(places, -400, 400)); }

std::optional<Int128> round_decimal(Int128 value, int scale, int places, Rounding rounding, int precision,
                                    int result_scale) {
  if (places >= scale) return value;
  return decimal::rescale(drop_digits(value, scale - places, rounding), places, precision, result_scale);
}

/// As in Flink, what is rounded is the shortest text that stands for `value`, so 1.005 goes up to 1.01.
double round_shortest_text(double value, int places, Rounding rounding) {
  std::array<char, 32> buffer{};
  const std::string_view text{
      buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr};
  const size_t e = text.find('e');
  int64_t digits = 0;
  int64_t scale = -parse_integer(text.substr(e + 1)).value_or(0) - 1;
  for (const char c : text.substr(0, e)) {
    if (!ascii::is_digit(c)) continue;
    digits = (digits * 10) + (c - '0');
    ++scale;
  }
  if (places >= scale) return value;
  const auto kept = static_cast<int64_t>(drop_digits(value < 0 ? -digits : digits, scale - places, rounding));
  return parse_double(fmt::format("{}e{}", kept, -places)).value_or(value);
}

double round_double(double value, int places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (value == 0) return 0;
  if (places >= 0 && places <= 15) {
    // Away from the point where rounding tips, the error of one multiplication cannot matter.
    const auto factor = static_cast<double>(static_cast<int64_t>(powers_of_ten[places]));
    const double scaled = (std::abs(value) * factor) + (rounding == Rounding::toward_zero ? 0 : 0.5);
    const double whole = std::floor(scaled);
    if (scaled < 1e12 && std::abs(scaled - whole - 0.5) < 0.499)
      return whole == 0 ? 0 : std::copysign(whole / factor, value);
  }
  return round_shortest_text(value, places, rounding);
}

/// Places that are not constant leave the type as it is.
Type rounded_decimal_type(const Type& type, std::optional<int64_t> places) {
  if (!places || *places >= type.scale()) return type;
  const int scale = std::max(bounded_places(*places), 0);
  return Type::decimal(std::min(whole_digits(type) + 1 + scale, max_digits), scale);
}

ExprPtr round_to_places(CallSite& call, Rounding rounding) {
  call.default_integer(1, 0);
  const Type& type = call.type(0);
  if (type.is_floating()) {
    return call.lift(type, [rounding, single = type.is(TypeKind::float32)](double value, int64_t places) {
      const double result = round_double(value, bounded_places(places), rounding);
      return single ? double{static_cast<float>(result)} : result;
    });
  }
  if (type.is_integer()) {
    return compute_in_range(
        call, type,
        lift([rounding, range = IntegerRange{type, call.settings().overflow}](int64_t value, int64_t places) {
          return range.fit_wide(
              round_decimal(value, 0, bounded_places(places), rounding, max_digits, 0).value_or(0));
        }));
  }
  const Type result = rounded_decimal_type(type, call.constant_integer(1));
  ColumnFunction function = lift([rounding, scale = type.scale(), result](Int128 value, int64_t places) {
    return round_decimal(value, scale, bounded_places(places), rounding, result.precision(), result.scale());
  });
  const bool keeps_all = call.constant_integer(1) >= type.scale();
  function.gives_null =
      rounding != Rounding::toward_zero && !keeps_all && whole_digits(result) == whole_digits(type);
  return compute_in_range(call, result, std::move(function));
}

/// `direction` is 1 for up and -1 for down.
ExprPtr round_to_whole(const CallSite& call, int direction) {
  const Type& type = call.type(0);
  if (type.is_integer()) return call.argument(0);
  if (type.is_floating())
    return call.lift(type, [direction](double x) { return direction > 0 ? std::ceil(x) : std::floor(x); });
  return call.lift(Type::decimal(type.precision(), 0),
                   [direction, one = powers_of_ten[type.scale()]](Int128 x) {
                     return (x / one) + (x % one * direction > 0 ? direction : 0);
                   });
}

}  // namespace

void add_rounding_functions(FunctionRegistry& registry) {
  const std::vector<Parameter> with_places{param::numeric, param::optional(param::integer)};
  registry.begin_family("Arithmetic");
  registry
      .add({"ROUND", "ROUND(x[, places])", "`x` rounded to `places` after the point, halves away from zero."})
      .overload(with_places,
                [](CallSite& call) { return round_to_places(call, Rounding::half_away_from_zero); });
  registry.add({"TRUNCATE", "TRUNCATE(x[, places])", "`x` cut toward zero at `places` after the point."})
      .overload(with_places, [](CallSite& call) { return round_to_places(call, Rounding::toward_zero); });
  registry.add({"FLOOR", "FLOOR(x)", "The greatest whole number that is at most `x`."})
      .overload({param::numeric}, [](CallSite& call) { return round_to_whole(call, -1); });
  registry.add({"CEIL", "CEIL(x)", "The least whole number that is at least `x`.", {"CEILING"}})
      .overload({param::numeric}, [](CallSite& call) { return round_to_whole(call, 1); });
}

}  // namespace weir
