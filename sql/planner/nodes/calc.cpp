#include "sql/planner/nodes/calc.hpp"

#include <algorithm>

#include "expressions/folding.hpp"
#include "operators/calc.hpp"
#include "sql/planner/filter_pusher.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {
namespace {

OutputColumn column_for(const Expr& expr, const Node& input, size_t position) {
  if (const auto source = as_column(expr)) {
    OutputColumn copy = input.column(*source);
    copy.type = expr.type();
    return copy;
  }
  const auto* field = expr.as<Expr::FieldRef>();
  const bool is_clock = expr.is_call("PROCTIME") && !input.batch_mode();
  return {field != nullptr ? expr.arguments().front()->type().fields()[field->index].name
                           : "EXPR$" + std::to_string(position),
          expr.type(), is_clock ? TimeAttribute::processing : TimeAttribute::none};
}

void append_conjuncts(Conditions& conditions, std::span<const ExprPtr> more) {
  for (const ExprPtr& condition : more)
    std::ranges::move(conjuncts_of(condition), std::back_inserter(conditions));
}

}  // namespace

Calc::Calc(PlanPtr input, Spec spec)
    : Node{{std::move(input)}, {spec.conditions.empty() ? "SELECT" : "WHERE", {}}},
      conditions_{std::move(spec.conditions)},
      outputs_{std::move(spec.outputs)} {
  const Node& source = *Node::input();
  Columns columns;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    columns.push_back(column_for(*outputs_[i], source, i));
    if (!spec.names.empty()) columns.back().name = std::move(spec.names[i]);
  }
  set_output({std::move(columns), source.changes(), surviving_keys(source.unique_keys(), copies())});
}

std::optional<int> Calc::source_of(int column) const { return as_column(*outputs_[column]); }

ColumnMap Calc::copies() const {
  std::vector<int> positions(input()->width(), ColumnMap::gone);
  for (auto column = static_cast<int>(outputs_.size()) - 1; column >= 0; --column) {
    if (const auto source = as_column(*unwidened(outputs_[column]))) positions[*source] = column;
  }
  return ColumnMap{std::move(positions)};
}

std::vector<std::string> Calc::names() const {
  std::vector<std::string> names;
  for (const OutputColumn& column : columns()) names.push_back(column.name);
  return names;
}

std::optional<std::vector<ExprPtr>> Calc::inlined(std::span<const ExprPtr> exprs) const {
  std::vector<int> copied;
  std::vector<ExprPtr> result;
  for (const ExprPtr& expr : exprs) {
    for (const int column : columns_used(expr)) {
      if (outputs_[column]->deterministic()) continue;
      if (!as_column(*expr) || std::ranges::count(copied, column) > 0) return std::nullopt;
      copied.push_back(column);
    }
    const auto column = as_column(*expr);
    result.push_back(column ? outputs_[*column] : fold_constants(substitute(expr, outputs_)));
    if (!column && is_too_deep(*result.back())) return std::nullopt;
  }
  return result;
}

bool Calc::is_identity() const {
  const auto stays = [&](int column) { return source_of(column) == column; };
  return conditions_.empty() && width() == input()->width() &&
         std::ranges::all_of(column_range(0, width()), stays);
}

PlanPtr Calc::fused_with_input() const {
  const Calc* below = input()->as<Calc>();
  if (below == nullptr) return nullptr;
  std::vector<ExprPtr> own = outputs_;
  own.insert(own.end(), conditions_.begin(), conditions_.end());
  auto exprs = below->inlined(own);
  if (!exprs) return nullptr;
  Conditions conditions = below->conditions_;
  append_conjuncts(conditions, std::span{*exprs}.subspan(outputs_.size()));
  exprs->resize(outputs_.size());
  return std::make_shared<Calc>(below->input(), Spec{std::move(conditions), std::move(*exprs), names()});
}

Description Calc::describe() const {
  return Description{"Calc", input()->columns()}.add("select", outputs_).add("where", conditions_);
}

std::vector<ColumnUse> Calc::reads(const ColumnUse& used) const {
  ColumnUse read = ColumnUse::none(input()->width());
  read.add(conditions_);
  for (const int column : used.columns()) read.add(outputs_[column], used.of(column));
  return {read};
}

Rewritten Calc::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  Spec spec{.conditions = map(conditions_)};
  for (const int index : used.columns()) {
    spec.outputs.push_back(map(outputs_[index]));
    spec.names.push_back(column(index).name);
  }
  return {std::make_shared<Calc>(source, std::move(spec)), ColumnMap::keeping(used)};
}

PlanPtr Calc::filtered(Conditions conditions, const FilterPusher& pusher) const {
  if (conditions.empty() && conditions_.empty()) return shared_from_this();
  Conditions below = conditions_;
  Conditions above;
  const auto reads_computed = [this](const ExprPtr& condition) {
    return std::ranges::any_of(columns_used(condition), [this](int column) { return !source_of(column); });
  };
  const FilterPusher onward =
      std::ranges::any_of(conditions, reads_computed) ? pusher.past_computation() : pusher;
  for (ExprPtr& condition : conditions) {
    ExprPtr moved = fold_constants(substitute(condition, outputs_));
    // A condition that can fail must stay behind those that guard it.
    const bool passes =
        moved->deterministic() && !is_too_deep(*moved) && (above.empty() || !moved->fallible());
    passes ? append_conjuncts(below, {&moved, 1}) : above.push_back(std::move(condition));
  }
  return filter(project(onward.push(input(), std::move(below)), outputs_, names()), std::move(above));
}

PlanPtr Calc::top_rows(int column, RankRange range, const ExprPtr& quota) const {
  const auto source = source_of(column);
  if (!source) return nullptr;
  const PlanPtr top = input()->top_rows(*source, range, quota ? substitute(quota, outputs_) : nullptr);
  return top != nullptr ? with_inputs({top}) : nullptr;
}

bool Calc::needs_update_before(size_t, bool wanted) const {
  if (wanted || conditions_.empty()) return wanted;
  // An update that takes a row out of the filter shows only as its `-U`. None can if only the key is tested.
  ColumnUse tested = ColumnUse::none(input()->width());
  tested.add(conditions_);
  const std::vector<int> columns = tested.columns();
  const auto covers = [&](const UniqueKey& key) { return std::ranges::includes(key, columns); };
  return input()->unique_keys().empty() || !std::ranges::all_of(input()->unique_keys(), covers);
}

bool Calc::retracts_inexactly() const {
  return updates() && (!std::ranges::all_of(outputs_, &Expr::deterministic) || input()->retracts_inexactly());
}

std::optional<Millis> Calc::longest_lag(int column) const {
  const auto source = source_of(column);
  return source ? input()->longest_lag(*source) : std::nullopt;
}

Trend Calc::trend(int column) const {
  const auto source = source_of(column);
  return source && conditions_.empty() ? input()->trend(*source) : Trend::unknown;
}

Stream Calc::lower(Lowering& lowering) const {
  const Stream& source = lowering.input();
  const Stream result =
      lowering.add(OperatorNode{make_calc({conditions_, outputs_})}, {Feed::forward(source)});
  const auto key = surviving_keys({&source.partitioned_by, 1}, copies());
  return key.empty() ? result : result.partitioned(key.front());
}

PlanPtr project(PlanPtr input, std::vector<ExprPtr> outputs, std::vector<std::string> names) {
  return std::make_shared<Calc>(std::move(input), Calc::Spec{{}, std::move(outputs), std::move(names)});
}

PlanPtr pick(const PlanPtr& input, std::span<const int> columns) {
  std::vector<ExprPtr> outputs;
  for (const int column : columns) outputs.push_back(input->ref(column));
  return project(input, std::move(outputs));
}

PlanPtr filter(PlanPtr input, Conditions conditions) {
  if (conditions.empty()) return input;
  return std::make_shared<Calc>(input, Calc::Spec{std::move(conditions), input->refs(), {}});
}

int ExtraColumns::add(const ExprPtr& expr) {
  if (const auto column = as_column(*expr)) return *column;
  return input_->width() + computed_.add(expr);
}

std::vector<int> ExtraColumns::add(std::span<const ExprPtr> exprs) {
  std::vector<int> columns;
  for (const ExprPtr& expr : exprs) columns.push_back(add(expr));
  return columns;
}

PlanPtr ExtraColumns::plan() const {
  if (computed_.size() == 0) return input_;
  std::vector<ExprPtr> outputs = input_->refs();
  outputs.insert(outputs.end(), computed_.exprs().begin(), computed_.exprs().end());
  return project(input_, std::move(outputs));
}

}  // namespace weir::plan
