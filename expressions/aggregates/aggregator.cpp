#include "expressions/aggregates/aggregator.hpp"

#include <algorithm>

#include "expressions/aggregates/functions.hpp"
#include "weir/user_function.hpp"

namespace weir {
namespace {

constexpr RowIndex growing_reports_at_a_time = 32;

template <class T>
std::vector<T> pick(std::span<const T> items, std::span<const int> indexes) {
  std::vector<T> picked;
  picked.reserve(indexes.size());
  for (const int index : indexes) picked.push_back(items[index]);
  return picked;
}

/// The arguments in which a NULL leaves the row out.
std::vector<int> null_checked(const AggregateCall& call) {
  if (call.user != nullptr) {
    std::vector<int> checked;
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (!call.user->parameters[i].nullable()) checked.push_back(call.arguments[i]);
    }
    return checked;
  }
  if (call.keep_nulls) return {};
  return call.name == "COUNT" ? call.arguments : std::vector{call.arguments.front()};
}

template <class Predicate>
void keep_weights(std::span<Weight> weights, const Selection& rows, Predicate keep) {
  Weight* weight = weights.data();
  for (const RowIndex row : rows) {
    *weight = static_cast<Weight>(*weight & -static_cast<int>(keep(row)));
    ++weight;
  }
}

}  // namespace

AggregateCall count_of_rows() { return {.name = "COUNT", .type = Type::bigint().not_null()}; }

Program::Program(const Steps& all) : steps{&all} {
  action::Set in_any = action::none;
  action::Set in_all = UINT8_MAX;
  RowIndex count = 0;
  for (const action::Set actions : all.actions) {
    in_any |= actions;
    in_all &= actions;
    count +=
        ((actions & action::report_before) != 0 ? 1 : 0) + ((actions & action::report_after) != 0 ? 1 : 0);
  }
  reports = count;
  if (in_any == in_all) uniform_actions = in_any;
}

Aggregator::Aggregator(const AggregatorSpec& spec, EntryLayout& layout) {
  for (const AggregateCall& call : spec.calls) {
    const AggregateFunction& function = function_of(call);
    std::vector<Type> types = pick<Type>(spec.input, call.arguments);
    // A value leaves a DISTINCT set with its last copy, and so out of turn.
    const Removal removal = call.distinct && spec.removal != Removal::never ? Removal::any : spec.removal;
    Member member{function.make({call, types, removal, spec.overflow, spec.compensated, layout}),
                  call.arguments, gate_for(call), accumulators_.size()};
    accumulators_.push_back(member.accumulator.get());
    if (call.distinct) {
      add_distinct(std::move(member), std::move(types), function.keeps == Keeps::total);
    } else {
      plain_.push_back(std::move(member));
    }
  }
  for (DistinctGroup& group : distinct_) {
    const bool of_integers = group.types.size() == 1 && group.types.front().storage() == Storage::int64;
    group.set = of_integers && group.only_totals && spec.removal == Removal::never
                    ? make_integer_set(group.types.front(), layout)
                    : make_packed_set(group.types, group.gates.size(), spec.removal, layout);
  }
}

size_t Aggregator::gate_for(const AggregateCall& call) {
  Gate wanted{call.filter, null_checked(call)};
  for (size_t gate = 0; gate < gates_.size(); ++gate) {
    if (gates_[gate].filter == wanted.filter && gates_[gate].not_null == wanted.not_null) return gate;
  }
  gates_.push_back(std::move(wanted));
  return gates_.size() - 1;
}

void Aggregator::add_distinct(Member member, std::vector<Type> types, bool is_total) {
  const auto found = std::ranges::find_if(distinct_, [&](const DistinctGroup& group) {
    return group.arguments == member.arguments && group.gates.size() < DistinctSet::max_lanes;
  });
  DistinctGroup& group = found != distinct_.end()
                             ? *found
                             : distinct_.emplace_back(DistinctGroup{member.arguments, std::move(types)});
  if (std::ranges::count(group.gates, member.gate) == 0) group.gates.push_back(member.gate);
  group.only_totals = group.only_totals && is_total;
  group.members.push_back(std::move(member));
}

void Aggregator::open(Gate& gate, std::span<const Column> input, const Steps& steps) {
  gate.open = steps.weights;
  const auto narrow = [&](auto keep) {
    if (gate.open.data() == steps.weights.data()) gate.open = gate.weights = steps.weights;
    keep_weights(gate.weights, steps.rows, keep);
  };
  const auto skip_nulls = [&](const Column& column) {
    if (column.may_have_nulls())
      narrow([nulls = column.nulls()](RowIndex row) { return !nulls.is_null(row); });
  };
  for (const int column : gate.not_null) skip_nulls(input[column]);
  if (!gate.filter) return;
  skip_nulls(input[*gate.filter]);
  // As bytes, since the value in a NULL row need not be a valid `bool`.
  narrow([values = input[*gate.filter].view<uint8_t>()](RowIndex row) { return values[row] != 0; });
}

Column Aggregator::run_behind_set(DistinctGroup& group, const Member& member, const Program& program,
                                  std::span<const Column> arguments) {
  const auto lane = static_cast<size_t>(std::ranges::find(group.gates, member.gate) - group.gates.begin());
  return member.accumulator->run(program, arguments, group.set->passed(*program.steps, lane));
}

std::vector<Column> Aggregator::run(std::span<const Column> input, const Steps& steps) {
  if (accumulators_.empty()) return {};
  const Program program{steps};
  for (Gate& gate : gates_) open(gate, input, steps);

  std::vector<std::optional<Column>> reports(accumulators_.size());
  for (const Member& member : plain_) {
    reports[member.output] =
        member.accumulator->run(program, pick(input, member.arguments), gates_[member.gate].open);
  }
  for (DistinctGroup& group : distinct_) {
    const std::vector<Column> arguments = pick(input, group.arguments);
    std::vector<std::span<const Weight>> lanes;
    lanes.reserve(group.gates.size());
    for (const size_t gate : group.gates) lanes.push_back(gates_[gate].open);
    group.set->run(steps, arguments, lanes);
    for (const Member& member : group.members)
      reports[member.output] = run_behind_set(group, member, program, arguments);
  }

  std::vector<Column> columns;
  columns.reserve(reports.size());
  for (std::optional<Column>& report : reports) columns.push_back(std::move(*report));
  return columns;
}

void Aggregator::merge(const Merges& merges, Weight weight) {
  if (merges.into.empty()) return;
  for (const Member& member : plain_) member.accumulator->merge(merges, weight);
  for (DistinctGroup& group : distinct_) {
    group.set->merge(merges, weight, [&](const Steps& steps, std::span<const Column> arguments) {
      const Program program{steps};
      for (const Member& member : group.members) run_behind_set(group, member, program, arguments);
    });
  }
}

void Aggregator::clear(std::span<const Entry> entries) {
  for (Accumulator* accumulator : accumulators_) accumulator->clear(entries);
  for (const DistinctGroup& group : distinct_) group.set->clear(entries);
}

std::vector<Column> Aggregator::report(std::span<const Entry> entries) {
  std::vector<Column> columns;
  columns.reserve(accumulators_.size());
  for (Accumulator* accumulator : accumulators_) columns.push_back(accumulator->report(entries));
  return columns;
}

RowIndex reports_at_a_time(std::span<const AggregateCall> calls, RowIndex max_rows) {
  const bool results_grow = std::ranges::count(calls, Keeps::all_values, what_is_kept) > 0;
  return results_grow ? std::min(max_rows, growing_reports_at_a_time) : max_rows;
}

}  // namespace weir
