#include "sql/planner/nodes/lookup_join.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"
#include "expressions/casts/cast.hpp"
#include "operators/lookup/lookup_join.hpp"
#include "sql/planner/join_conditions.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/calc.hpp"

namespace weir::plan {
namespace {

/// An equality between a physical column of the table and a constant or a value of the input.
struct SoughtValue {
  int column;
  ExprPtr value;
  /// Whether the value needs no cast, so that whatever it finds is equal to it.
  bool exact;
};

ExprPtr without_numeric_cast(const ExprPtr& expr) {
  const bool is_numeric = expr->is_call("CAST") && expr->type().is_exact_numeric() &&
                          expr->arguments().front()->type().is_exact_numeric() &&
                          expr->type().scale() >= expr->arguments().front()->type().scale();
  return is_numeric ? expr->arguments().front() : expr;
}

std::optional<SoughtValue> as_sought_value(const Expr& condition, int input_width) {
  auto equality = as_comparison(condition);
  if (!equality || equality->kind != Comparison::Kind::equal || !condition.deterministic())
    return std::nullopt;
  if (side_of(equality->left, input_width) == Side::right) std::swap(equality->left, equality->right);
  const Side side = side_of(equality->left, input_width);
  const ExprPtr stored = without_numeric_cast(unwidened(equality->right));
  const auto column = as_column(*stored);
  if (!column || *column < input_width || side == Side::right || side == Side::both ||
      stored->type().is_nested())
    return std::nullopt;
  const ExprPtr value = unwidened(equality->left);
  const Type& given = value->type();
  const Type& wanted = stored->type();
  return SoughtValue{*column - input_width, value,
                     (given.is_integer() && wanted.is_integer()) || (given.is_text() && wanted.is_text()) ||
                         given.not_null() == wanted.not_null()};
}

/// What the table is asked, and what is left to test.
struct Search {
  std::vector<SoughtValue> key;
  Conditions rest;

  bool has(int column) const { return std::ranges::count(key, column, &SoughtValue::column) > 0; }
  bool covers(std::span<const int> columns) const {
    return std::ranges::all_of(columns, [&](int column) { return has(column); });
  }
};

Search search_of(const LookupJoin::Spec& spec, int input_width) {
  Search search;
  if (spec.table->source.lookup == nullptr) return search;
  const std::vector<int>& only_key = spec.table->source.lookup->only_key;
  for (const ExprPtr& condition : spec.conditions) {
    const auto sought = as_sought_value(*condition, input_width);
    const bool is_key = sought && !search.has(sought->column) &&
                        (only_key.empty() || std::ranges::count(only_key, sought->column) > 0);
    if (is_key) search.key.push_back(*sought);
    if (!is_key || !sought->exact) search.rest.push_back(condition);
  }
  return search;
}

/// `node` as a filter and a projection of the table that it reads, if it is no more than that.
std::optional<LookupJoin::Spec> flattened(const Node& node) {
  if (const auto* scan = node.as<Scan>())
    return LookupJoin::Spec{.table = scan->table(), .outputs = scan->outputs()};
  const auto* calc = node.as<Calc>();
  auto spec = calc != nullptr ? flattened(*node.input()) : std::nullopt;
  if (!spec) return std::nullopt;
  const std::vector<ExprPtr> below = std::exchange(spec->outputs, {});
  for (const ExprPtr& condition : calc->conditions())
    spec->conditions.push_back(substitute(condition, below));
  for (const ExprPtr& output : calc->outputs()) spec->outputs.push_back(substitute(output, below));
  return spec;
}

Error cannot_look_up(const Origin& origin) {
  return Error{"FOR SYSTEM_TIME AS OF processing time needs a table that can be looked up"}
      .at(origin.span)
      .hint("that is a 'jdbc' or 'redis' table, or a view that only filters and projects one");
}

std::vector<ExprPtr> beside(const Node& input, std::span<const ExprPtr> outputs) {
  std::vector<ExprPtr> both = input.refs();
  for (const ExprPtr& output : outputs) both.push_back(shift(output, input.width()));
  return both;
}

}  // namespace

LookupJoin::LookupJoin(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Node& source = *Node::input();
  Output output{source.columns(), source.changes(), {}};
  for (size_t i = 0; i < spec_.outputs.size(); ++i) {
    const Type& type = spec_.outputs[i]->type();
    output.columns.push_back({spec_.names[i], type.with_nullable(type.nullable() || spec_.outer)});
  }
  const std::vector<int>& primary_key = spec_.table->primary_key;
  if (!primary_key.empty() && search_of(spec_, source.width()).covers(primary_key))
    output.unique_keys = source.unique_keys();
  set_output(std::move(output));
}

std::vector<ExprPtr> LookupJoin::paired_outputs() const { return beside(*input(), spec_.outputs); }

Description LookupJoin::describe() const {
  Columns both = input()->columns();
  for (const Field& field : spec_.table->physical) both.push_back({field.name, field.type});
  const std::vector<ExprPtr> outputs = paired_outputs();
  return Description{spec_.outer ? "LeftLookupJoin" : "LookupJoin", std::move(both)}
      .add("table", spec_.table->identity)
      .add("on", spec_.conditions)
      .add("add", std::vector(outputs.begin() + input()->width(), outputs.end()));
}

std::vector<ColumnUse> LookupJoin::reads(const ColumnUse& used) const {
  ColumnUse tested = ColumnUse::none(input()->width() + table_width());
  tested.add(spec_.conditions);
  ColumnUse read = used.slice(0, input()->width());
  read.add(tested.slice(0, input()->width()));
  return {read};
}

Rewritten LookupJoin::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  const ColumnUse added = used.slice(input()->width(), width() - input()->width());
  Spec spec{spec_.table, spec_.outer,
            map.followed_by(ColumnMap::identity(table_width()), source->width())(spec_.conditions)};
  for (const int column : added.columns()) {
    spec.outputs.push_back(spec_.outputs[column]);
    spec.names.push_back(spec_.names[column]);
  }
  return {std::make_shared<LookupJoin>(source, std::move(spec), origin()),
          map.followed_by(ColumnMap::keeping(added), source->width())};
}

std::optional<int> LookupJoin::filter_source(int column) const {
  return column < input()->width() ? std::optional{column} : std::nullopt;
}

// The key of an inner join may stand in WHERE.
PlanPtr LookupJoin::filtered(Conditions conditions, const FilterPusher& pusher) const {
  Spec spec = spec_;
  Conditions rest;
  const std::vector<ExprPtr> outputs = paired_outputs();
  for (ExprPtr& condition : conditions) {
    const ExprPtr paired = substitute(condition, outputs);
    const bool is_key = !spec.outer && is_movable(*paired) && as_sought_value(*paired, input()->width());
    is_key ? spec.conditions.push_back(paired) : rest.push_back(std::move(condition));
  }
  if (rest.size() == conditions.size()) return Node::filtered(std::move(rest), pusher);
  return std::make_shared<LookupJoin>(input(), std::move(spec), origin())->filtered(std::move(rest), pusher);
}

Error LookupJoin::missing_key() const {
  const std::string names = joined(spec_.table->source.lookup->only_key, " and ", [&](int column) {
    return quote_identifier(spec_.table->physical[column].name);
  });
  return input_error("a lookup join needs an equality on {} of the table",
                     names.empty() ? "a stored column" : names)
      .at(origin().span)
      .hint("compare the column itself, and cast the other side if need be");
}

Stream LookupJoin::lower(Lowering& lowering) const {
  const int input_width = input()->width();
  const auto& table = spec_.table->source.lookup;
  if (table == nullptr) throw cannot_look_up(origin());
  const Search search = search_of(spec_, input_width);
  if (search.key.empty() || !search.covers(table->only_key)) throw missing_key();

  const std::vector<ExprPtr> outputs = paired_outputs();
  LookupJoinSpec spec{.table = table,
                      .types = weir::types_of(spec_.table->physical),
                      .conditions = search.rest,
                      .outputs = {outputs.begin() + input_width, outputs.end()},
                      .outer = spec_.outer};
  for (const auto& [column, value, exact] : search.key) {
    spec.request.key.push_back(column);
    spec.key.push_back(exact ? value
                             : try_cast(value, spec.types[column].with_nullable(true), lowering.context()));
  }
  ColumnUse read = ColumnUse::none(input_width + table_width());
  read.add(spec.conditions);
  read.add(spec.outputs);
  spec.request.columns = read.slice(input_width, table_width()).columns();

  OperatorNode task{.make_operator = make_lookup_join(std::move(spec)), .blocks = true};
  return lowering.add(std::move(task), {Feed::forward(lowering.input())})
      .partitioned(lowering.input().partitioned_by);
}

PlanPtr lookup_join(PlanPtr left, const Node& right, const Conditions& conditions, bool outer,
                    Origin origin) {
  auto spec = flattened(right);
  if (!spec || !spec->table->metadata.empty()) throw cannot_look_up(origin);
  spec->outer = outer;
  for (ExprPtr& condition : spec->conditions) condition = shift(condition, left->width());
  const std::vector<ExprPtr> both = beside(*left, spec->outputs);
  for (const ExprPtr& condition : conditions) spec->conditions.push_back(substitute(condition, both));
  for (const OutputColumn& column : right.columns()) spec->names.push_back(column.name);
  return std::make_shared<LookupJoin>(std::move(left), std::move(*spec), std::move(origin));
}

}  // namespace weir::plan
