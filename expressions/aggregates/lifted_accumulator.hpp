#pragma once

#include <utility>

#include "expressions/aggregates/accumulator.hpp"
#include "expressions/aggregates/inputs.hpp"
#include "expressions/aggregates/outputs.hpp"

namespace weir {

/// An aggregate function, written for one value and one state. A state that is all zeros has no values.
/// `update` is never given the weight 0, unless the function's input is `NoInput`. A function may have
/// `look_ahead(steps, slot, reader, step)`, to load what the steps from this one on will need.
template <class F>
concept AggregateOfValues = requires(F function, F::State state, F::Input::Reader reader, F::Output out) {
  function.update(state, reader(size_t{}, RowIndex{}), Weight{});
  function.merge(state, state, Weight{});
  function.report(state, out);
};

/// Runs such a function over whole batches.
template <AggregateOfValues Function>
class LiftedAccumulator final : public Accumulator {
public:
  using State = Function::State;
  using Input = Function::Input;
  using Output = Function::Output;

  LiftedAccumulator(const AccumulatorSpec& spec, Function function, Input input)
      : function_{std::move(function)},
        input_{std::move(input)},
        type_{spec.call.type},
        slot_{spec.layout.add<State>()} {}

  Column run(const Program& program, std::span<const Column> arguments,
             std::span<const Weight> weights) override {
    const Steps& steps = *program.steps;
    const auto reader = input_.read(arguments, steps.rows);
    Output out{type_, program.reports};
    if (program.uniform_actions == action::none) {
      run_steps(steps, reader, weights, Always<action::none>{}, out);
    } else if (program.uniform_actions == action::report_after) {
      run_steps(steps, reader, weights, Always<action::report_after>{}, out);
    } else {
      run_steps(steps, reader, weights, steps.actions.data(), out);
    }
    return std::move(out).finish();
  }

  void merge(const Merges& merges, Weight weight) override {
    for (size_t i = 0; i < merges.into.size(); ++i)
      function_.merge(merges.into[i][slot_], merges.from[i][slot_], weight);
  }

  void clear(std::span<const Entry> entries) override {
    for (const Entry entry : entries) entry[slot_] = State{};
  }

  Column report(std::span<const Entry> entries) override {
    Output out{type_, static_cast<RowIndex>(entries.size())};
    for (const Entry entry : entries) function_.report(entry[slot_], out);
    return std::move(out).finish();
  }

private:
  template <action::Set Actions>
  struct Always {
    action::Set operator[](size_t /*step*/) const { return Actions; }
  };

  template <class Actions>
  void run_steps(const Steps& steps, Input::Reader reader, std::span<const Weight> weights, Actions actions,
                 Output& out) {
    const Entry* entries = steps.entries.data();
    const Slot<State> slot = slot_;
    auto row = steps.rows.begin();
    for (size_t step = 0; step < weights.size(); ++step, ++row) {
      if constexpr (requires { function_.look_ahead(steps, slot, reader, step); })
        function_.look_ahead(steps, slot, reader, step);
      State& state = entries[step][slot];
      const action::Set todo = actions[step];
      if ((todo & action::report_before) != 0) function_.report(state, out);
      // Counting needs no branch on the weight, which a FILTER makes hard to predict.
      if (std::is_same_v<Input, NoInput> || weights[step] != 0)
        function_.update(state, reader(step, *row), weights[step]);
      if ((todo & action::report_after) != 0) function_.report(state, out);
      if ((todo & action::clear) != 0) state = State{};
    }
  }

  Function function_;
  Input input_;
  Type type_;
  Slot<State> slot_;
};

template <AggregateOfValues Function>
AccumulatorPtr lift_aggregate(const AccumulatorSpec& spec, Function function,
                              typename Function::Input input = {}) {
  return std::make_unique<LiftedAccumulator<Function>>(spec, std::move(function), std::move(input));
}

}  // namespace weir
