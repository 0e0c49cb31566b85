#include "sql/planner/nodes/window_aggregate.hpp"

#include <algorithm>
#include <set>

#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/expand.hpp"
#include "sql/planner/nodes/window_table.hpp"

namespace weir::plan {
namespace {

bool reads_a_bound(const ColumnUse& use, const Node& input) {
  return std::ranges::any_of(use.columns(),
                             [&](int column) { return input.column(column).window.has_value(); });
}

/// Whether `node` works a row at a time, and does nothing with window bounds but pass them on.
bool only_passes_bounds(const Node& node) {
  if (node.as<Calc>() == nullptr && node.as<Expand>() == nullptr) return false;
  ColumnUse others = ColumnUse::none(node.width());
  for (int column = 0; column < node.width(); ++column) {
    if (!node.column(column).window) others.add(column);
  }
  return !reads_a_bound(node.reads(others).front(), *node.input());
}

/// The window table function under `node`, if no step since has depended on the windows.
const WindowTable* table_under(const Node& node) {
  if (const auto* table = node.as<WindowTable>()) return table;
  return only_passes_bounds(node) ? table_under(*node.input()) : nullptr;
}

/// The column of that function which `column` copies, or -1.
int column_of_table(const Node& node, int column) {
  if (column < 0 || node.as<WindowTable>() != nullptr) return column;
  const auto* calc = node.as<Calc>();
  return column_of_table(
      *node.input(), (calc != nullptr ? calc->source_of(column) : node.filter_source(column)).value_or(-1));
}

/// `node` without that function: each row comes once, with its time in place of each bound.
PlanPtr without_table(const Node& node) {
  const auto* table = node.as<WindowTable>();
  if (table == nullptr) return node.with_inputs({without_table(*node.input())});
  std::vector<ExprPtr> columns = table->input()->refs();
  const ExprPtr time = columns[table->spec().time_column];
  columns.resize(table->width(), time);
  return project(table->input(), std::move(columns));
}

bool can_take_over(const WindowTable& table, const Node& input, const Grouping& grouping) {
  ColumnUse arguments = ColumnUse::none(input.width());
  for (const AggregateCall& call : grouping.calls) add_reads(arguments, call);
  if (reads_a_bound(arguments, input)) return false;
  if (!table.spec().partition) return true;
  std::set<int> keys;
  for (const int key : grouping.keys) {
    if (!input.column(key).window) keys.insert(column_of_table(input, key));
  }
  return keys == std::set<int>{table.spec().partition->begin(), table.spec().partition->end()};
}

/// The aggregate assigns the windows itself, which lets overlapping ones share their work.
PlanPtr take_over(const WindowTable& table, const Node& input, const Grouping& grouping, int end,
                  const Origin& origin) {
  WindowAggregate::Spec spec{{{}, grouping.calls}, table.spec().shape, end, table.bounds()};
  if (spec.bounds.back().time == TimeAttribute::processing) spec.time_column.reset();
  std::ranges::copy_if(grouping.keys, std::back_inserter(spec.grouping.keys),
                       [&](int key) { return !input.column(key).window; });

  const int key_count = spec.grouping.key_count();
  const auto call_count = static_cast<int>(grouping.calls.size());
  std::vector<int> layout;
  int next_key = 0;
  for (const int key : grouping.keys) {
    const auto& bound = input.column(key).window;
    layout.push_back(bound ? key_count + call_count + static_cast<int>(bound->kind) : next_key++);
  }
  std::ranges::copy(column_range(key_count, call_count), std::back_inserter(layout));
  return pick(std::make_shared<WindowAggregate>(without_table(input), std::move(spec), origin), layout);
}

}  // namespace

PlanPtr window_aggregate(const PlanPtr& input, const Grouping& grouping, const Origin& origin) {
  const std::optional<WindowColumns> window = find_window(input->columns(), grouping.keys);
  if (!window) return nullptr;
  const WindowTable* table = table_under(*input);
  if (table != nullptr && can_take_over(*table, *input, grouping))
    return take_over(*table, *input, grouping, window->end, origin);
  // As in Flink, sessions that are already assigned are grouped like any other values.
  if (input->batch_mode() || are_sessions(window->windowing)) return nullptr;

  Columns bounds(
      3, OutputColumn{"$bound", window_bound_type(), TimeAttribute::none, input->column(window->end).window});
  const PlanPtr groups = std::make_shared<WindowAggregate>(
      input, WindowAggregate::Spec{grouping, std::nullopt, window->end, std::move(bounds)}, origin);
  return pick(groups, column_range(0, groups->width() - 3));
}

WindowAggregate::WindowAggregate(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Columns& source = Node::input()->columns();
  Columns columns = spec_.grouping.output_columns(source);
  UniqueKey key = column_range(0, spec_.grouping.key_count());
  if (spec_.shape) {
    std::ranges::copy(column_range(static_cast<int>(columns.size()), 2), std::back_inserter(key));
  } else {
    for (const int column : key) {
      const OutputColumn& original = source[spec_.grouping.keys[column]];
      if (original.window && original.window->windowing == windowing()) columns[column] = original;
    }
  }
  columns.insert(columns.end(), spec_.bounds.begin(), spec_.bounds.end());
  set_output({std::move(columns), ChangeSet::inserts(), {std::move(key)}});
}

Description WindowAggregate::describe() const {
  Description description{"WindowAggregate", input()->columns()};
  description.add(spec_.shape ? "window" : "assigned", windowing().definition);
  if (spec_.time_column) description.add("time", std::span{&*spec_.time_column, 1});
  spec_.grouping.describe(description);
  return description;
}

std::vector<ColumnUse> WindowAggregate::reads(const ColumnUse& used) const {
  ColumnUse read = spec_.grouping.reads(used, input()->width());
  if (spec_.time_column) read.add(*spec_.time_column);
  return {read};
}

Rewritten WindowAggregate::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  Spec spec{spec_.grouping.pruned(used, map), spec_.shape, std::nullopt, spec_.bounds};
  if (spec_.time_column) spec.time_column = map(*spec_.time_column);
  ColumnUse kept = spec_.grouping.kept(used);
  kept.add(column_range(grouped_width(), width() - grouped_width()));
  return {std::make_shared<WindowAggregate>(source, std::move(spec), origin()), ColumnMap::keeping(kept)};
}

std::optional<int> WindowAggregate::filter_source(int column) const {
  return column < spec_.grouping.key_count() ? std::optional{spec_.grouping.keys[column]} : std::nullopt;
}

// A window that the watermark has closed takes no more rows.
std::optional<Millis> WindowAggregate::longest_lag(int column) const {
  const std::optional<WindowBound>& bound = columns()[column].window;
  if (!bound || batch_mode() || windowing().time != TimeAttribute::event || windowing().zoned)
    return std::nullopt;
  if (bound->kind != WindowBound::Kind::start) return 0;
  return spec_.shape && spec_.shape->is_aligned() ? std::optional{spec_.shape->size} : std::nullopt;
}

Stream WindowAggregate::lower(Lowering& lowering) const {
  if (spec_.shape && spec_.time_column) check_still_timed(*this, *spec_.time_column);
  spec_.grouping.check_for(*input());
  if (spec_.shape && spec_.shape->kind != WindowShape::Kind::tumble)
    std::ranges::for_each(spec_.grouping.calls, &AggregateCall::require_merging);
  const WindowAggregateSpec spec{.window = window_spec(spec_.shape.value_or(WindowShape{}), windowing(),
                                                       spec_.time_column.value_or(0), lowering),
                                 .assigned = !spec_.shape,
                                 .input = types_of(input()->columns()),
                                 .window_time = columns().back().type,
                                 .keys = spec_.grouping.keys,
                                 .aggregates = spec_.grouping.calls,
                                 .input_retracts = input()->updates(),
                                 .overflow = lowering.settings().overflow};
  OperatorNode task = lowering.timed(make_window_aggregate(spec), "the groups of open windows",
                                     spec.window.timing == WindowTiming::event);
  return lowering.add(std::move(task), {Feed::by_key(lowering.input(), spec.keys)})
      .partitioned(column_range(0, spec_.grouping.key_count()));
}

}  // namespace weir::plan
