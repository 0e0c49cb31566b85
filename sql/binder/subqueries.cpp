#include "sql/binder/subqueries.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/binder/conditions.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/decorrelation.hpp"
#include "sql/binder/placeholder.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"
#include "sql/planner/nodes/sort.hpp"
#include "sql/planner/nodes/union.hpp"

namespace weir::binder {
namespace {

/// The placeholder's arguments are the parameters of the plan. IN, SOME and ALL are all bound as "some row
/// compares so with the operands", which are then the last parameters.
struct PendingSubquery {
  plan::PlanPtr plan;
  bool is_scalar = false;
  /// Empty for EXISTS.
  std::string comparison;
};

const char* opposite_of(const std::string& comparison) {
  const std::map<std::string, const char*> opposites{{"=", "<>"}, {"<>", "="}, {"<", ">="},
                                                     {">=", "<"}, {">", "<="}, {"<=", ">"}};
  return opposites.at(comparison);
}

std::vector<ExprPtr> bind_operands(const syntax::Expression& operand, const plan::Node& rows,
                                   ExpressionBinder& binder) {
  const auto* row = operand.as<syntax::Call>();
  const bool compares_rows = rows.width() == 1 && rows.column(0).type.is(TypeKind::row);
  const bool is_list = row != nullptr && row->name == "ROW" && !compares_rows;
  std::vector<ExprPtr> operands = is_list ? binder.bind(row->arguments) : std::vector{binder.bind(operand)};
  if (std::cmp_not_equal(operands.size(), rows.width())) {
    throw input_error("the subquery has {}, but is compared with {}", counted(rows.width(), "column"),
                      operands.size())
        .at(operand.span);
  }
  return operands;
}

/// If a semi or an anti join only asks whether its right input has a row, one is all that it need see.
plan::PlanPtr with_one_witness(const plan::PlanPtr& node) {
  const plan::Join& join = *node->as<plan::Join>();
  const plan::ColumnUse tested = join.reads(plan::ColumnUse::none(join.width())).back();
  if (!tested.columns().empty()) return node;
  return join.with_inputs({join.input(0), plan::sort(join.input(1), {.limit = 1}, join.origin())});
}

/// Joins the rows of one subquery to those of the outer query.
class SubqueryJoiner {
public:
  SubqueryJoiner(plan::PlanPtr outer, const Expr& placeholder, const Context& context)
      : pending_{payload_of<PendingSubquery>(placeholder)},
        outer_{std::move(outer)},
        context_{context},
        origin_{"subquery", placeholder.span()} {
    const std::span arguments{placeholder.arguments()};
    const size_t operand_count = pending_->comparison.empty() ? 0 : pending_->plan->width();
    operands_ = arguments.last(operand_count);
    decorrelator_.emplace(outer_, std::vector(arguments.begin(), arguments.end() - std::ssize(operands_)),
                          context, origin_.span);
  }

  /// The outer rows for which the predicate is TRUE.
  plan::PlanPtr where_true() { return match(JoinKind::semi, outer_, tests().front()); }

  /// Those for which it is FALSE: no row of the subquery makes it TRUE, or UNKNOWN.
  plan::PlanPtr where_false() {
    plan::PlanPtr rows = outer_;
    for (const plan::Conditions& test : tests()) rows = match(JoinKind::anti, rows, test);
    return rows;
  }

  /// The outer rows, with more columns, and the subquery's value over them.
  Projection value() {
    if (pending_->is_scalar) return decorrelator_->join_scalar(pending_->plan);
    plan::PlanPtr rows = outer_;
    std::vector<ExprPtr> cases;
    for (const plan::Conditions& test : tests()) {
      rows = mark(rows, test);
      cases.push_back(rows->ref(rows->width() - 1));
      cases.push_back(cases.size() == 1 ? plan::boolean_literal(true) : plan::null_literal(Type::boolean()));
    }
    cases.push_back(plan::boolean_literal(false));
    return {rows, {context_.call("CASE", std::move(cases), origin_.span)}};
  }

private:
  /// Conditions over an outer row and then one of the subquery. The first set makes the predicate TRUE, and
  /// the others UNKNOWN. They are kept apart so that each can be looked up by key.
  std::vector<plan::Conditions> tests() const {
    std::vector<plan::Conditions> sets{{}};
    plan::Conditions not_false;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const ExprPtr value = plan::shift(pending_->plan->ref(static_cast<int>(i)), outer_->width());
      const ExprPtr comparison =
          sets.front().emplace_back(context_.call(pending_->comparison, {operands_[i], value}, origin_.span));
      not_false.push_back(comparison->type().nullable() ? context_.call("IS NOT FALSE", {comparison})
                                                        : comparison);
      for (const ExprPtr& operand : {operands_[i], value}) {
        if (operand->type().nullable()) sets.push_back({context_.call("IS NULL", {operand})});
      }
    }
    if (operands_.size() > 1 && sets.size() > 1) return {sets.front(), not_false};
    return sets;
  }

  /// A semi or an anti join of `rows`, which start with the outer columns.
  plan::PlanPtr match(JoinKind kind, const plan::PlanPtr& rows, const plan::Conditions& test) {
    if (!inner_) inner_ = decorrelator_->decorrelate(pending_->plan);
    plan::Conditions conditions = decorrelator_->join_conditions(inner_->conditions);
    conditions.insert(conditions.end(), test.begin(), test.end());
    const plan::ColumnMap map =
        plan::ColumnMap::identity(outer_->width())
            .followed_by(plan::ColumnMap::identity(inner_->plan->width()), rows->width());
    return with_one_witness(
        filter_joins(plan::join(rows, inner_->plan, {kind, map(conditions)}, origin_), {}));
  }

  /// `rows`, with one more column that tells whether each has a match.
  plan::PlanPtr mark(const plan::PlanPtr& rows, const plan::Conditions& test) {
    std::vector<plan::PlanPtr> halves;
    for (const JoinKind kind : {JoinKind::semi, JoinKind::anti}) {
      plan::ExtraColumns half{match(kind, rows, test)};
      half.add(plan::boolean_literal(kind == JoinKind::semi));
      halves.push_back(half.plan());
    }
    return std::make_shared<plan::Union>(std::move(halves), origin_);
  }

  const PendingSubquery* pending_;
  plan::PlanPtr outer_;
  Context context_;
  plan::Origin origin_;
  std::span<const ExprPtr> operands_;
  std::optional<Decorrelator> decorrelator_;
  std::optional<Correlated> inner_;
};

bool is_subquery(const Expr& expr) { return payload_of<PendingSubquery>(expr) != nullptr; }

}  // namespace

ExprPtr bind_subquery(const syntax::Subquery& subquery, const Span& span, ExpressionBinder& binder) {
  using Kind = syntax::Subquery::Kind;
  const Context& context = binder.context();
  Correlation correlation{binder.scope(), context};
  Context inner = context.inside(span);
  inner.correlation = &correlation;
  PendingSubquery pending{bind_query(*subquery.query, inner).plan, subquery.kind == Kind::scalar, {}};
  const plan::Node& rows = *pending.plan;
  std::vector<ExprPtr> arguments = correlation.arguments();

  Type type = Type::boolean().not_null();
  if (pending.is_scalar) {
    if (rows.width() != 1)
      throw input_error("a subquery that stands for a value must have one column, not {}", rows.width())
          .at(span);
    type = rows.column(0).type.with_nullable(true);
  } else if (subquery.kind != Kind::exists) {
    pending.comparison = subquery.kind == Kind::in    ? "="
                         : subquery.kind == Kind::all ? opposite_of(subquery.comparison)
                                                      : subquery.comparison;
    if (rows.width() > 1 && pending.comparison != "=")
      throw unsupported("SOME or ALL over several columns", span);
    std::ranges::move(bind_operands(*subquery.operand, rows, binder), std::back_inserter(arguments));
    type = Type::boolean();
  }
  const ExprPtr result = placeholder(fmt::format("$subquery{}", ++context.statement->serial),
                                     std::move(pending), type, std::move(arguments), span);
  return subquery.kind == Kind::all ? context.call("NOT", {result}, span) : result;
}

bool has_subquery(const ExprPtr& expr) { return plan::contains(expr, is_subquery); }

void expand_subqueries(Projection& projection, const Context& context) {
  std::map<std::string, ExprPtr> values;
  std::function<ExprPtr(const ExprPtr&)> expand = [&](const ExprPtr& expr) -> ExprPtr {
    if (!is_subquery(*expr)) return nullptr;
    ExprPtr& value = values[expr->as<Expr::Call>()->name];
    if (value != nullptr) return value;
    std::vector<ExprPtr> arguments = expr->arguments();
    for (ExprPtr& argument : arguments) argument = rewrite(argument, expand);
    const ExprPtr ready = with_arguments(expr, std::move(arguments));
    const Projection joined = SubqueryJoiner{projection.input, *ready, context}.value();
    projection.input = joined.input;
    return value = joined.exprs.front();
  };
  projection.rewrite(expand);
}

void expand_subqueries_in_inputs(plan::PlanPtr& left, plan::PlanPtr& right, plan::Conditions& conditions,
                                 const Context& context) {
  const int left_width = left->width();
  Projection on_left{left, {}};
  Projection on_right{right, {}};
  std::map<std::string, std::pair<const Projection*, size_t>> places;
  for (const ExprPtr& subquery : find_placeholders<PendingSubquery>(conditions)) {
    const plan::Side side = plan::side_of(subquery, left_width);
    if (side == plan::Side::both)
      throw unsupported("a subquery on both sides of an outer join", subquery->span());
    Projection& input = side == plan::Side::right ? on_right : on_left;
    places.try_emplace(subquery->as<Expr::Call>()->name, &input, input.exprs.size());
    input.exprs.push_back(plan::shift(subquery, side == plan::Side::right ? -left_width : 0));
  }
  expand_subqueries(on_left, context);
  expand_subqueries(on_right, context);
  left = on_left.input;
  right = on_right.input;

  for (ExprPtr& condition : conditions) {
    condition = rewrite(condition, [&](const ExprPtr& part) -> ExprPtr {
      if (plan::as_column(*part) >= left_width) return plan::shift(part, left->width() - left_width);
      if (!is_subquery(*part)) return nullptr;
      const auto [input, position] = places.at(part->as<Expr::Call>()->name);
      return plan::shift(input->exprs[position], input == &on_right ? left->width() : 0);
    });
  }
}

plan::PlanPtr as_semi_join(const plan::PlanPtr& input, const ExprPtr& condition, const Context& context) {
  bool wanted = true;
  const Expr* predicate = condition.get();
  for (; predicate->is_call("NOT"); predicate = predicate->arguments().front().get()) wanted = !wanted;
  const auto* pending = payload_of<PendingSubquery>(*predicate);
  if (pending == nullptr || pending->is_scalar || std::ranges::any_of(predicate->arguments(), has_subquery))
    return nullptr;
  SubqueryJoiner joiner{input, *predicate, context};
  return wanted ? joiner.where_true() : joiner.where_false();
}

}  // namespace weir::binder
