#pragma once

#include <string>

#include "weir/detail/callables.hpp"
#include "weir/state.hpp"

/// An aggregate is a struct that accumulates. A new one has seen no values.
///
///     struct Mean {
///       double sum = 0;
///       int64_t count = 0;
///
///       void add(double value) { sum += value, ++count; }
///       std::optional<double> result() const { return count ? std::optional{sum / count} : std::nullopt; }
///       void serialize(auto& archive, unsigned /*version*/) { archive & sum & count; }
///
///       // For input that updates, and for OVER frames that rows leave:
///       void retract(double value) { sum -= value, --count; }
///       // For sliding, cumulating and session windows:
///       void merge(const Mean& later) { sum += later.sum, count += later.count; }
///     };
namespace weir {
namespace detail {

template <class Accumulator>
concept HasResult = requires(const Accumulator accumulator) { accumulator.result(); };

template <HasResult Accumulator>
using AggregateResult = std::remove_cvref_t<decltype(std::declval<const Accumulator>().result())>;

/// `Input` is read from the argument columns. If `Spreads`, it is a tuple of the arguments of `add`, and
/// otherwise the only one.
template <class Accumulator, class Input, bool Spreads>
struct AggregateLoops {
  static constexpr bool retracts = requires { &Accumulator::retract; } ||
                                   requires(Accumulator all, const Input& one) { all.retract(one); };

  static void update(Accumulator& accumulator, int8_t weight, const auto&... values) {
    if (weight > 0) {
      accumulator.add(values...);
    } else if constexpr (retracts) {
      accumulator.retract(values...);
    }
  }

  static void run(std::span<const AggregateStep> steps, std::span<const Column> inputs, ColumnBuilder& out) {
    const RowReader<Input> reader{inputs};
    Input input{};
    RowIndex reported = 0;
    for (const AggregateStep& step : steps) {
      auto& accumulator = *static_cast<Accumulator*>(step.accumulator);
      if (step.reports_before) report(&accumulator, out, reported++);
      if (step.weight != 0) {
        reader.read(step.row, input);
        if constexpr (Spreads) {
          std::apply([&](const auto&... values) { update(accumulator, step.weight, values...); }, input);
        } else {
          update(accumulator, step.weight, input);
        }
      }
      if (step.reports_after) report(&accumulator, out, reported++);
      if (step.clears) accumulator = Accumulator{};
    }
  }

  static void report(const void* accumulator, ColumnBuilder& out, RowIndex row) {
    Mapping<AggregateResult<Accumulator>>::write(out, row,
                                                 static_cast<const Accumulator*>(accumulator)->result());
  }

  static UserFunction function(const std::string& name) {
    AggregateMethods methods{&state_type<Accumulator>, retracts, run, report};
    if constexpr (requires(Accumulator into, const Accumulator later) { into.merge(later); }) {
      methods.merge = [](void* into, const void* later) {
        static_cast<Accumulator*>(into)->merge(*static_cast<const Accumulator*>(later));
      };
    }
    return {.name = name,
            .kind = UserFunction::Kind::aggregate,
            .parameters = types_of(shape_of<Input>().columns),
            .result = sql_type<AggregateResult<Accumulator>>(),
            .aggregate = methods};
  }
};

}  // namespace detail

/// The parameters of `add` are those of the SQL function. A row in which an argument is NULL is left out,
/// unless the parameter is a `std::optional`.
///
///     session.add_function(weir::aggregate_function<Mean>("mean"));
template <class Accumulator>
UserFunction aggregate_function(std::string_view name) {
  constexpr bool has_add = requires { detail::signature_of_method(&Accumulator::add); };
  static_assert(has_add, "an aggregate needs one method `add`, which names the types of its parameters");
  static_assert(detail::HasResult<Accumulator>, "an aggregate needs a method `result() const`");
  if constexpr (has_add && detail::HasResult<Accumulator>) {
    using Arguments = decltype(detail::signature_of_method(&Accumulator::add))::Arguments;
    return detail::AggregateLoops<Accumulator, Arguments, true>::function(std::string{name});
  } else {
    return {};
  }
}

}  // namespace weir
