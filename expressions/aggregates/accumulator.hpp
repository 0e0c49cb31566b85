#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/settings.hpp"
#include "expressions/aggregates/aggregate_call.hpp"
#include "expressions/aggregates/steps.hpp"
#include "weir/column.hpp"

namespace weir {

/// How values leave an aggregate. The fewer ways there are, the less it has to keep.
enum class Removal : uint8_t { never, oldest_first, any };

/// Steps, with what all aggregates need to know of them.
struct Program {
  explicit Program(const Steps& all);

  const Steps* steps;
  RowIndex reports = 0;
  /// Set if every step has the same actions.
  std::optional<action::Set> uniform_actions;
};

/// One aggregate function, whose running state lies in a slot of each entry.
class Accumulator {
public:
  virtual ~Accumulator() = default;

  /// Runs the steps with `weights` in place of their own, and returns what they report.
  virtual Column run(const Program& program, std::span<const Column> arguments,
                     std::span<const Weight> weights) = 0;
  /// Adds the values of each source after those of its target, or takes them back.
  virtual void merge(const Merges& merges, Weight weight) = 0;
  virtual void clear(std::span<const Entry> entries) = 0;
  virtual Column report(std::span<const Entry> entries) = 0;
};

using AccumulatorPtr = std::unique_ptr<Accumulator>;

/// What an accumulator is made from.
struct AccumulatorSpec {
  const AggregateCall& call;
  std::vector<Type> arguments;
  Removal removal;
  Overflow overflow;
  /// Whether floating-point sums make up for their rounding errors.
  bool compensated;
  EntryLayout& layout;
};

AccumulatorPtr make_count(const AccumulatorSpec& spec);
AccumulatorPtr make_sum(const AccumulatorSpec& spec);
AccumulatorPtr make_average(const AccumulatorSpec& spec);
AccumulatorPtr make_variance(const AccumulatorSpec& spec);
AccumulatorPtr make_extreme(const AccumulatorSpec& spec);
AccumulatorPtr make_first_or_last(const AccumulatorSpec& spec);
AccumulatorPtr make_single_value(const AccumulatorSpec& spec);
AccumulatorPtr make_listagg(const AccumulatorSpec& spec);
AccumulatorPtr make_array_agg(const AccumulatorSpec& spec);
AccumulatorPtr make_json_array(const AccumulatorSpec& spec);
AccumulatorPtr make_json_object(const AccumulatorSpec& spec);
AccumulatorPtr make_collect(const AccumulatorSpec& spec);
AccumulatorPtr make_percentile(const AccumulatorSpec& spec);

}  // namespace weir
