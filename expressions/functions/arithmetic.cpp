#include <algorithm>
#include <cmath>

#include "core/decimal.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/decimal_arithmetic.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/numeric_result.hpp"
#include "expressions/overflow.hpp"

namespace weir {
namespace {

// An operator gives its result in 64 bits and says whether it overflowed them.
struct Plus {
  static constexpr auto on_decimals = decimal_sum;
  static bool on_integers(int64_t a, int64_t b, int64_t& result) {
    return __builtin_add_overflow(a, b, &result);
  }
  static double on_doubles(double a, double b) { return a + b; }
};

struct Minus {
  static constexpr auto on_decimals = decimal_difference;
  static bool on_integers(int64_t a, int64_t b, int64_t& result) {
    return __builtin_sub_overflow(a, b, &result);
  }
  static double on_doubles(double a, double b) { return a - b; }
};

struct Times {
  static constexpr auto on_decimals = decimal_product;
  static bool on_integers(int64_t a, int64_t b, int64_t& result) {
    return __builtin_mul_overflow(a, b, &result);
  }
  static double on_doubles(double a, double b) { return a * b; }
};

struct Divide {
  static constexpr auto on_decimals = decimal_quotient;
  static bool on_integers(int64_t a, int64_t b, int64_t& result) {
    if (b == 0) throw_division_by_zero();
    if (b == -1) return Minus::on_integers(0, a, result);
    result = a / b;
    return false;
  }
  static double on_doubles(double a, double b) { return a / b; }
};

void cast_to_decimals(CallSite& call) {
  for (const size_t i : {0, 1}) call.cast(i, as_decimal(call.type(i)));
}

template <class Operator>
ExprPtr resolve_binary(CallSite& call) {
  const Type type = *common_type(call.type(0), call.type(1));
  if (type.is_integer()) {
    return compute_in_range(
        call, type, lift([range = IntegerRange{type, call.settings().overflow}](int64_t a, int64_t b) {
          int64_t result = 0;
          const bool lost_bits = Operator::on_integers(a, b, result);
          return range.fit(result, lost_bits);
        }));
  }
  if (type.is(TypeKind::decimal)) {
    cast_to_decimals(call);
    DecimalOperation operation = Operator::on_decimals(call.type(0), call.type(1));
    return compute_in_range(call, operation.type, std::move(operation.function));
  }
  call.unify_all();
  // A double has over twice the digits of a float, so rounding its result again gives what floats would.
  return call.lift(type, [single = type.is(TypeKind::float32)](double a, double b) {
    const double result = Operator::on_doubles(a, b);
    return single ? double{static_cast<float>(result)} : result;
  });
}

bool may_be_zero(const Expr& divisor) {
  const Column* value = constant_value(divisor);
  if (value == nullptr) return true;
  if (value->is_null(0)) return false;
  return divisor.type().is_integer() ? value->at<int64_t>(0) == 0 : value->at<Int128>(0) == 0;
}

ExprPtr resolve_division(CallSite& call) {
  call.fallible(call.type(0).is_exact_numeric() && call.type(1).is_exact_numeric() &&
                may_be_zero(*call.argument(1)));
  return resolve_binary<Divide>(call);
}

/// The remainder of whole numbers has the type of the divisor.
ExprPtr resolve_remainder(CallSite& call) {
  const Type divisor = call.type(1);
  call.fallible(may_be_zero(*call.argument(1)));
  if (call.type(0).is_integer() && divisor.is_integer()) {
    return call.lift(divisor, [](int64_t a, int64_t b) {
      if (b == 0) throw_division_by_zero();
      return b == -1 ? 0 : a % b;
    });
  }
  cast_to_decimals(call);
  DecimalOperation operation = decimal_remainder(call.type(0), call.type(1));
  const ExprPtr remainder = fold(call.compute(operation.type, std::move(operation.function)));
  return operation.type.scale() == 0 ? cast(remainder, divisor, call.context()) : remainder;
}

/// Negates every value, or only those below zero.
Resolver negation(bool always) {
  return [always](CallSite& call) {
    const Type& type = call.type(0);
    switch (type.storage()) {
      case Storage::float64: return call.lift(type, [always](double x) { return always ? -x : std::abs(x); });
      case Storage::decimal: return call.lift(type, [always](Int128 x) { return always || x < 0 ? -x : x; });
      default:
        return compute_in_range(
            call, type, lift([always, range = IntegerRange{type, call.settings().overflow}](int64_t x) {
              return range.fit_wide(always || x < 0 ? -Int128{x} : x);
            }));
    }
  };
}

ExprPtr resolve_sign(CallSite& call) {
  const Type& type = call.type(0);
  switch (type.storage()) {
    case Storage::float64:
      return call.lift(type, [](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); });
    case Storage::decimal: {
      // The type needs a digit before the point for the 1.
      const int scale = std::min(type.scale(), Type::max_decimal_precision - 1);
      return call.lift(
          Type::decimal(std::max(type.precision(), scale + 1), scale),
          [one = decimal::powers_of_ten[scale]](Int128 x) { return x == 0 ? 0 : (x < 0 ? -one : one); });
    }
    default: return call.lift(type, [](int64_t x) { return std::clamp<int64_t>(x, -1, 1); });
  }
}

}  // namespace

void add_arithmetic_functions(FunctionRegistry& registry) {
  const std::vector<Parameter> numbers{param::numeric, param::numeric};
  registry.begin_family("Arithmetic");
  registry.add({"+", "a + b", "The sum."})
      .overload(numbers, resolve_binary<Plus>)
      .overload({param::numeric}, [](CallSite& call) { return call.argument(0); });
  registry.add({"-", "a - b, -a", "The difference, or the negative."})
      .overload(numbers, resolve_binary<Minus>)
      .overload({param::numeric}, negation(true));
  registry.add({"*", "a * b", "The product."}).overload(numbers, resolve_binary<Times>);
  registry.add({"/", "a / b", "The quotient; that of two integers is cut toward zero."})
      .overload(numbers, resolve_division);
  registry.add({"MOD", "MOD(a, b), a % b", "The remainder, with the sign of `a`.", {"%"}})
      .overload({param::exact, param::exact}, resolve_remainder);
  registry.add({"ABS", "ABS(x)", "The absolute value."}).overload({param::numeric}, negation(false));
  registry.add({"SIGN", "SIGN(x)", "-1, 0 or 1, in the type of `x`."})
      .overload({param::numeric}, resolve_sign);
}

}  // namespace weir
