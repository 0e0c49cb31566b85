#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "expressions/aggregates/accumulator.hpp"

/// The running sums behind SUM, AVG and the variances.
namespace weir {

/// An exact sum that cannot overflow: `low + wraps * 2^128`.
struct WideSum {
  Int128 low;
  int64_t wraps;

  void add(Int128 value, Weight weight) {
    const Int128 term = weight < 0 ? -value : value;
    if (__builtin_add_overflow(low, term, &low)) wraps += term < 0 ? -1 : 1;
  }
  void merge(const WideSum& other, Weight weight) {
    add(other.low, weight);
    wraps += other.wraps * weight;
  }
  std::optional<Int128> value() const { return wraps == 0 ? std::optional{low} : std::nullopt; }
};

/// A floating-point sum, rounded after each term as Flink's is. Terms that are not finite are counted apart,
/// since no subtraction could take them back.
template <class Real>
struct RealSum {
  Real finite;
  /// What rounding has lost.
  Real error;
  /// A NaN counts as both.
  int64_t positive_infinities;
  int64_t negative_infinities;

  void add(Real value, Weight weight) {
    if (!std::isfinite(value)) [[unlikely]] {
      positive_infinities += value < 0 ? 0 : weight;
      negative_infinities += value > 0 ? 0 : weight;
      return;
    }
    const Real term = value * static_cast<Real>(weight);
    const Real sum = finite + term;
    error += std::abs(finite) >= std::abs(term) ? (finite - sum) + term : (term - sum) + finite;
    finite = sum;
  }
  void merge(const RealSum& other, Weight weight) {
    add(other.finite, weight);
    positive_infinities += other.positive_infinities * weight;
    negative_infinities += other.negative_infinities * weight;
  }
  /// If `compensated`, a large term that was taken back leaves no trace.
  Real value(bool compensated) const {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    const Real sum = compensated && std::isfinite(error) ? finite + error : finite;
    return sum + (positive_infinities > 0 ? infinity : 0) - (negative_infinities > 0 ? infinity : 0);
  }
};

/// Fits exact results into a call's type.
class Narrowing {
public:
  explicit Narrowing(const AccumulatorSpec& spec);

  /// `T` is the type's storage. An unset `value` is one past 128 bits.
  template <class T>
  std::optional<T> fit(std::optional<Int128> value) const {
    if (value && *value >= least_ && *value <= most_) [[likely]]
      return static_cast<T>(*value);
    return overflowed(value);
  }

private:
  std::optional<int64_t> overflowed(std::optional<Int128> value) const;

  AggregateCall call_;
  Overflow overflow_;
  Int128 most_;
  Int128 least_;
};

}  // namespace weir
