#include "core/decimal.hpp"
#include "expressions/aggregates/lifted_accumulator.hpp"
#include "expressions/aggregates/totals.hpp"

namespace weir {
namespace {

struct Count {
  using State = int64_t;
  using Input = NoInput;
  using Output = ScalarOutput<int64_t>;

  static void update(State& count, std::nullptr_t, Weight weight) { count += weight; }
  static void merge(State& count, State other, Weight weight) { count += other * weight; }
  static void report(State count, Output& out) { out.push(count); }
};

/// `Finish` makes the result from the sum and the count of one or more values.
template <class T, class Sum, class Finish>
struct Summing {
  struct State {
    Sum sum;
    int64_t count;
  };
  using Input = ScalarInput<T>;
  using Output = ScalarOutput<T>;

  static void update(State& state, T value, Weight weight) {
    state.sum.add(value, weight);
    count(state, weight);
  }
  static void merge(State& state, const State& other, Weight weight) {
    state.sum.merge(other.sum, weight);
    count(state, other.count * weight);
  }
  void report(const State& state, Output& out) const {
    out.push(state.count > 0 ? finish(state.sum, state.count) : when_empty);
  }

  static void count(State& state, int64_t values) {
    state.count += values;
    if (state.count == 0) state.sum = {};
  }

  Finish finish;
  std::optional<T> when_empty;
};

template <class T, class Sum, class Finish>
AccumulatorPtr summing(const AccumulatorSpec& spec, Finish finish) {
  const auto when_empty = spec.call.name == "SUM0" ? std::optional<T>{0} : std::nullopt;
  return lift_aggregate(spec, Summing<T, Sum, Finish>{std::move(finish), when_empty});
}

template <class T>
AccumulatorPtr exact_sum(const AccumulatorSpec& spec) {
  return summing<T, WideSum>(spec, [narrowing = Narrowing{spec}](const WideSum& sum, int64_t /*count*/) {
    return narrowing.fit<T>(sum.value());
  });
}

template <class Real>
AccumulatorPtr real_sum(const AccumulatorSpec& spec) {
  return summing<double, RealSum<Real>>(
      spec, [compensated = spec.compensated](const RealSum<Real>& sum, int64_t /*count*/) {
        return std::optional<double>{sum.value(compensated)};
      });
}

/// Rounds toward zero.
std::optional<int64_t> integer_average(const WideSum& sum, int64_t count) {
  const auto narrow = static_cast<int64_t>(sum.low);
  return narrow == sum.low ? narrow / count : static_cast<int64_t>(sum.low / count);
}

/// `factor` takes a value to the scale of the result.
std::optional<Int128> decimal_average(const WideSum& sum, int64_t count, Int128 factor) {
  Int128 average = 0;
  if (!sum.value() || __builtin_mul_overflow(sum.low / count, factor, &average)) return std::nullopt;
  const Int128 fraction = decimal::divide_rounded(sum.low % count * factor, count);
  return __builtin_add_overflow(average, fraction, &average) ? std::nullopt : std::optional{average};
}

}  // namespace

AccumulatorPtr make_count(const AccumulatorSpec& spec) { return lift_aggregate(spec, Count{}); }

AccumulatorPtr make_sum(const AccumulatorSpec& spec) {
  switch (spec.call.type.kind()) {
    case TypeKind::float32: return real_sum<float>(spec);
    case TypeKind::float64: return real_sum<double>(spec);
    case TypeKind::decimal: return exact_sum<Int128>(spec);
    default: return exact_sum<int64_t>(spec);
  }
}

AccumulatorPtr make_average(const AccumulatorSpec& spec) {
  const Type& type = spec.call.type;
  if (type.is_floating()) {
    return summing<double, RealSum<double>>(
        spec, [compensated = spec.compensated, narrow = type.is(TypeKind::float32)](
                  const RealSum<double>& sum, int64_t count) {
          const double average = sum.value(compensated) / static_cast<double>(count);
          return std::optional<double>{narrow ? static_cast<float>(average) : average};
        });
  }
  if (type.is(TypeKind::decimal)) {
    const Int128 factor = decimal::powers_of_ten[type.scale() - spec.arguments[0].scale()];
    return summing<Int128, WideSum>(spec,
                                    [factor, narrowing = Narrowing{spec}](const WideSum& sum, int64_t count) {
                                      return narrowing.fit<Int128>(decimal_average(sum, count, factor));
                                    });
  }
  return summing<int64_t, WideSum>(
      spec, [](const WideSum& sum, int64_t count) { return integer_average(sum, count); });
}

}  // namespace weir
