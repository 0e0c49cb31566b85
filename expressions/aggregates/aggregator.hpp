#pragma once

#include <optional>
#include <span>
#include <vector>

#include "expressions/aggregates/accumulator.hpp"
#include "expressions/aggregates/distinct_set.hpp"

namespace weir {

struct AggregatorSpec {
  std::vector<Type> input;
  std::vector<AggregateCall> calls;
  Removal removal = Removal::never;
  Overflow overflow = Overflow::error;
  /// Whether floating-point sums make up for their rounding errors. Flink's running sums do not.
  bool compensated = false;
};

/// The aggregates of one operator, with their FILTER and DISTINCT. Its results are a column per call.
class Aggregator {
public:
  /// Adds slots to `layout`. Every entry that it is given must have that layout, or one that extends it.
  Aggregator(const AggregatorSpec& spec, EntryLayout& layout);

  /// Returns what the steps report, in order.
  std::vector<Column> run(std::span<const Column> input, const Steps& steps);
  /// Adds the values of each source after those of its target. The weight -1 takes them back, and needs
  /// `Removal::any`.
  void merge(const Merges& merges, Weight weight = 1);
  void clear(std::span<const Entry> entries);
  std::vector<Column> report(std::span<const Entry> entries);

private:
  /// Lets through the rows that count for some calls.
  struct Gate {
    std::optional<int> filter;
    std::vector<int> not_null;
    std::vector<Weight> weights;
    std::span<const Weight> open;
  };

  struct Member {
    AccumulatorPtr accumulator;
    std::vector<int> arguments;
    size_t gate;
    /// Its position among the calls.
    size_t output;
  };

  struct DistinctGroup {
    std::vector<int> arguments;
    std::vector<Type> types;
    /// The gate of each lane.
    std::vector<size_t> gates;
    std::vector<Member> members;
    /// Whether every member is a count or a sum, to which order and NULLs mean nothing.
    bool only_totals = true;
    std::unique_ptr<DistinctSet> set;
  };

  size_t gate_for(const AggregateCall& call);
  void add_distinct(Member member, std::vector<Type> types, bool is_total);
  static void open(Gate& gate, std::span<const Column> input, const Steps& steps);
  static Column run_behind_set(DistinctGroup& group, const Member& member, const Program& program,
                               std::span<const Column> arguments);

  std::vector<Gate> gates_;
  std::vector<Member> plain_;
  std::vector<DistinctGroup> distinct_;
  /// In the order of the calls.
  std::vector<Accumulator*> accumulators_;
};

/// How many results to ask for at a time: few if they grow with the input.
RowIndex reports_at_a_time(std::span<const AggregateCall> calls, RowIndex max_rows);

/// `COUNT(*)`.
AggregateCall count_of_rows();

}  // namespace weir
