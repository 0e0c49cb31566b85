#include <algorithm>
#include <cmath>

#include <boost/multiprecision/cpp_int.hpp>

#include "core/decimal.hpp"
#include "expressions/aggregates/lifted_accumulator.hpp"
#include "expressions/aggregates/totals.hpp"

/// As in Flink, the variance is (sum(x * x) - sum(x) * sum(x) / n) / n in the arithmetic of x's own type.
namespace weir {
namespace {

using BigInteger = boost::multiprecision::int512_t;

struct Flavour {
  explicit Flavour(std::string_view name)
      : lost_degrees{name.ends_with("_POP") ? 0 : 1}, root{name.starts_with("STDDEV")} {}

  int64_t lost_degrees;
  bool root;
};

template <class Real>
struct RealVariance {
  struct State {
    RealSum<Real> sum;
    RealSum<Real> squares;
    int64_t count;
  };
  using Input = ScalarInput<double>;
  using Output = ScalarOutput<double>;

  static void update(State& state, double value, Weight weight) {
    const auto real = static_cast<Real>(value);
    state.sum.add(real, weight);
    state.squares.add(real * real, weight);
    state.count += weight;
    if (state.count == 0) state = {};
  }
  static void merge(State& state, const State& other, Weight weight) {
    state.sum.merge(other.sum, weight);
    state.squares.merge(other.squares, weight);
    state.count += other.count * weight;
    if (state.count == 0) state = {};
  }
  void report(const State& state, Output& out) const {
    if (state.count <= flavour.lost_degrees) return out.push_null();
    const Real sum = state.sum.value(compensated);
    const Real spread = state.squares.value(compensated) - (sum * sum / static_cast<Real>(state.count));
    const Real variance = (spread < 0 ? 0 : spread) / static_cast<Real>(state.count - flavour.lost_degrees);
    out.push(static_cast<double>(flavour.root ? std::sqrt(variance) : variance));
  }

  Flavour flavour;
  bool compensated;
};

BigInteger to_big(const WideSum& sum) {
  return BigInteger{sum.low} + (BigInteger{sum.wraps} * (BigInteger{1} << 128));
}

/// The exact sum of squares of values that are split into `high * 2^64 + low`.
struct SumOfSquares {
  WideSum high_high;
  WideSum high_low;
  WideSum low_low;

  void add(Int128 value, Weight weight) {
    const Int128 low = static_cast<int64_t>(value);
    const Int128 high = (value - low) / (Int128{1} << 64U);
    high_high.add(high * high, weight);
    high_low.add(high * low, weight);
    low_low.add(low * low, weight);
  }
  void merge(const SumOfSquares& other, Weight weight) {
    high_high.merge(other.high_high, weight);
    high_low.merge(other.high_low, weight);
    low_low.merge(other.low_low, weight);
  }
  BigInteger value() const {
    const BigInteger word = BigInteger{1} << 64;
    return (((to_big(high_high) * word) + (2 * to_big(high_low))) * word) + to_big(low_low);
  }
};

/// Integer division truncates, and decimal division rounds.
template <class T>
class ExactVariance {
public:
  struct State {
    WideSum sum;
    SumOfSquares squares;
    int64_t count;
  };
  using Input = ScalarInput<T>;
  using Output = ScalarOutput<T>;

  explicit ExactVariance(const AccumulatorSpec& spec)
      : flavour_{spec.call.name},
        narrowing_{spec},
        squared_scale_{2 * spec.arguments[0].scale()},
        scale_{spec.call.type.scale()} {}

  static void update(State& state, T value, Weight weight) {
    state.sum.add(value, weight);
    state.squares.add(value, weight);
    state.count += weight;
  }
  static void merge(State& state, const State& other, Weight weight) {
    state.sum.merge(other.sum, weight);
    state.squares.merge(other.squares, weight);
    state.count += other.count * weight;
  }
  void report(const State& state, Output& out) const {
    if (state.count <= flavour_.lost_degrees) return out.push_null();
    if (!is_decimal && is_small(state))
      return out.push(narrowing_.fit<T>(std::optional{small_result(state)}));
    BigInteger result = variance(state);
    if (flavour_.root) result = root(result);
    const bool fits = result <= BigInteger{decimal::powers_of_ten.back()};
    out.push(narrowing_.fit<T>(fits ? std::optional{static_cast<Int128>(result)} : std::nullopt));
  }

private:
  static constexpr bool is_decimal = std::is_same_v<T, Int128>;

  static BigInteger ten_to(int power) { return pow(BigInteger{10}, static_cast<unsigned>(power)); }
  static BigInteger divide(const BigInteger& value, const BigInteger& divisor) {
    return is_decimal ? (value + (divisor / 2)) / divisor : value / divisor;
  }

  /// Whether integers can be computed in 128 bits, which is many times faster.
  static bool is_small(const State& state) {
    const SumOfSquares& squares = state.squares;
    return state.sum.wraps == 0 && state.sum.low == static_cast<int64_t>(state.sum.low) &&
           squares.low_low.wraps == 0 && squares.low_low.low >= 0 &&
           squares.low_low.low < (Int128{1} << 100U);
  }

  Int128 small_result(const State& state) const {
    const Int128 spread = state.squares.low_low.low - (state.sum.low * state.sum.low / state.count);
    const Int128 result = std::max<Int128>(spread, 0) / (state.count - flavour_.lost_degrees);
    if (!flavour_.root) return result;
    // At this size, the root of a double is off by less than one.
    auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(result))) + 1;
    while (Int128{root} * root > result) --root;
    return root;
  }

  BigInteger variance(const State& state) const {
    const int working_scale = std::max(scale_, squared_scale_);
    const BigInteger factor = ten_to(working_scale - squared_scale_);
    const BigInteger sum = to_big(state.sum);
    const BigInteger spread = (state.squares.value() * factor) - divide(sum * sum * factor, state.count);
    if (spread < 0) return 0;
    return divide(spread, ten_to(working_scale - scale_) * (state.count - flavour_.lost_degrees));
  }

  BigInteger root(const BigInteger& value) const {
    return is_decimal ? (sqrt(value * ten_to(scale_) * 4) + 1) / 2 : sqrt(value);
  }

  Flavour flavour_;
  Narrowing narrowing_;
  int squared_scale_;
  int scale_;
};

}  // namespace

AccumulatorPtr make_variance(const AccumulatorSpec& spec) {
  const Flavour flavour{spec.call.name};
  switch (spec.call.type.kind()) {
    case TypeKind::float32: return lift_aggregate(spec, RealVariance<float>{flavour, spec.compensated});
    case TypeKind::float64: return lift_aggregate(spec, RealVariance<double>{flavour, spec.compensated});
    case TypeKind::decimal: return lift_aggregate(spec, ExactVariance<Int128>{spec});
    default: return lift_aggregate(spec, ExactVariance<int64_t>{spec});
  }
}

}  // namespace weir
