#include <cmath>
#include <limits>
#include <numbers>

#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// Calls through a pointer cost little beside these functions, and let them all share one loop.
Function& add_unary(FunctionRegistry& registry, FunctionDoc doc, double (*function)(double)) {
  return registry.add(std::move(doc)).lifted(function);
}

/// Java differs from C in that 1 to the power of NaN or infinity is NaN.
double power(double base, double exponent) {
  if (std::abs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(base, exponent);
}

double logarithm(double base, double x) { return std::log(x) / std::log(base); }
double angle(double y, double x) { return std::atan2(y, x); }

void add_exponentials(FunctionRegistry& registry) {
  registry.add({"POWER", "POWER(x, y)", "`x` to the power of `y`."}).lifted(power);
  add_unary(registry, {"SQRT", "SQRT(x)", "The square root."}, [](double x) { return std::sqrt(x); });
  add_unary(registry, {"EXP", "EXP(x)", "e to the power of `x`."}, [](double x) { return std::exp(x); });
  add_unary(registry, {"LN", "LN(x)", "The natural logarithm."}, [](double x) { return std::log(x); });
  add_unary(registry, {"LOG", "LOG([base, ]x)", "The logarithm to `base`, or else the natural one."},
            [](double x) { return std::log(x); })
      .lifted(logarithm);
  add_unary(registry, {"LOG2", "LOG2(x)", "The logarithm to base 2."},
            [](double x) { return logarithm(2, x); });
  add_unary(registry, {"LOG10", "LOG10(x)", "The logarithm to base 10."},
            [](double x) { return std::log10(x); });
  registry.add({"E", "E()", "The base of natural logarithms."}).lifted([] { return std::numbers::e; });
}

void add_trigonometry(FunctionRegistry& registry) {
  add_unary(registry, {"SIN", "SIN(x)", "The sine of `x` radians."}, [](double x) { return std::sin(x); });
  add_unary(registry, {"COS", "COS(x)", "The cosine of `x` radians."}, [](double x) { return std::cos(x); });
  add_unary(registry, {"TAN", "TAN(x)", "The tangent of `x` radians."}, [](double x) { return std::tan(x); });
  add_unary(registry, {"COT", "COT(x)", "The cotangent of `x` radians."},
            [](double x) { return 1 / std::tan(x); });
  add_unary(registry, {"ASIN", "ASIN(x)", "The arc sine, in radians."},
            [](double x) { return std::asin(x); });
  add_unary(registry, {"ACOS", "ACOS(x)", "The arc cosine, in radians."},
            [](double x) { return std::acos(x); });
  add_unary(registry, {"ATAN", "ATAN(x)", "The arc tangent, in radians."},
            [](double x) { return std::atan(x); });
  registry.add({"ATAN2", "ATAN2(y, x)", "The angle of the point (`x`, `y`), in radians."}).lifted(angle);
  add_unary(registry, {"SINH", "SINH(x)", "The hyperbolic sine."}, [](double x) { return std::sinh(x); });
  add_unary(registry, {"COSH", "COSH(x)", "The hyperbolic cosine."}, [](double x) { return std::cosh(x); });
  add_unary(registry, {"TANH", "TANH(x)", "The hyperbolic tangent."}, [](double x) { return std::tanh(x); });
  add_unary(registry, {"DEGREES", "DEGREES(x)", "`x` radians in degrees."},
            [](double x) { return x * (180 / std::numbers::pi); });
  add_unary(registry, {"RADIANS", "RADIANS(x)", "`x` degrees in radians."},
            [](double x) { return x * (std::numbers::pi / 180); });
  registry.add({"PI", "PI()", "The ratio of a circle's circumference to its diameter."}).lifted([] {
    return std::numbers::pi;
  });
}

}  // namespace

void add_math_functions(FunctionRegistry& registry) {
  registry.begin_family("Mathematics");
  add_exponentials(registry);
  add_trigonometry(registry);
}

}  // namespace weir
