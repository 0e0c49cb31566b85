#include "sql/binder/joins.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "sql/binder/conditions.hpp"
#include "sql/binder/correlation.hpp"
#include "sql/binder/decorrelation.hpp"
#include "sql/binder/elements.hpp"
#include "sql/binder/state_ttl.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/binder/tables.hpp"
#include "sql/binder/temporal_join.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/lookup_join.hpp"
#include "sql/planner/nodes/unnest.hpp"

namespace weir::binder {
namespace {

std::pair<JoinKind, const char*> kind_of(const syntax::Join& join) {
  using Kind = syntax::Join::Kind;
  if (join.kind == Kind::inner) return {JoinKind::inner, "JOIN"};
  if (join.kind == Kind::left) return {JoinKind::left, "LEFT JOIN"};
  return join.kind == Kind::right ? std::pair{JoinKind::right, "RIGHT JOIN"}
                                  : std::pair{JoinKind::full, "FULL JOIN"};
}

/// The names of both sides, where the right columns start at `offset`.
Scope side_by_side(const Scope& left, const Scope& right, int offset) {
  Scope both = left;
  for (Scope::Entry entry : right.entries()) {
    entry.value = plan::shift(entry.value, offset);
    both.add(std::move(entry));
  }
  return both;
}

/// The same names, with the types that the columns have in `rows`, where padding may have made them nullable.
Relation over(const plan::PlanPtr& rows, const Scope& scope) {
  Relation result{rows, {}};
  for (Scope::Entry entry : scope.entries()) {
    entry.value = rows->ref(*plan::as_column(*entry.value));
    result.scope.add(std::move(entry));
  }
  return result;
}

plan::PlanPtr with_condition(const plan::Unnest& unnest, ExprPtr condition) {
  if (has_subquery(condition))
    throw unsupported("a subquery in ON of LEFT JOIN " + unnest.origin().words, unnest.origin().span);
  UnnestSpec spec = unnest.spec();
  spec.condition = std::move(condition);
  return std::make_shared<plan::Unnest>(unnest.input(), std::move(spec), unnest.origin());
}

class JoinBinder {
public:
  JoinBinder(const syntax::Join& join, const Context& context)
      : join_{&join},
        context_{context},
        left_{bind_table(*join.left, context)},
        spec_{.kind = kind_of(join).first},
        origin_{kind_of(join).second,
                join.operator_span,
                {hinted_time_to_live(context.hints, *join.left),
                 hinted_time_to_live(context.hints, *join.right)}} {}

  Relation bind() && {
    if (const std::optional<std::string_view> words = elements_words(*join_->right, context_))
      return join_elements(*words);
    bind_right();
    const std::vector<Merged> merged = bind_using();
    plan::Conditions after;
    for (const ExprPtr& condition : bind_on(both_sides())) {
      // An inner join can leave subqueries until its pairs of rows exist.
      (spec_.kind == JoinKind::inner && has_subquery(condition) ? after : spec_.conditions)
          .push_back(condition);
    }
    expand_subqueries_in_inputs(left_.plan, right_.plan, spec_.conditions, context_);
    const Scope scope = both_sides();

    plan::PlanPtr rows = join_sides();
    for (const ExprPtr& condition : after) rows = apply_condition(rows, condition, context_);
    return merged.empty() ? over(rows, scope) : merge(over(rows, scope), merged);
  }

private:
  /// A column of USING.
  struct Merged {
    std::string name;
    int left;
    int right;
  };

  Scope both_sides() const { return side_by_side(left_.scope, right_.scope, left_.plan->width()); }

  plan::PlanPtr join_sides() {
    if (is_lookup_)
      return plan::lookup_join(left_.plan, *right_.plan, spec_.conditions, spec_.kind == JoinKind::left,
                               origin_);
    if (spec_.temporal) spec_.temporal->key = versioned_key(spec_.conditions, left_, right_, origin_.span);
    return filter_joins(plan::join(left_.plan, right_.plan, std::move(spec_), origin_), {});
  }

  void require_one_sided(std::string_view what) const {
    if (plan::pads(spec_.kind, plan::Side::left)) {
      throw input_error("{} depends on the left row, so it cannot be in a {}", what, origin_.words)
          .at(origin_.span);
    }
  }

  void bind_right() {
    const syntax::TableReference& item = *join_->right;
    const auto* named = std::get_if<syntax::NamedTable>(&item.node);
    const auto* derived = std::get_if<syntax::DerivedTable>(&item.node);
    const syntax::ExpressionPtr as_of = named != nullptr     ? named->as_of
                                        : derived != nullptr ? derived->as_of
                                                             : nullptr;
    if (as_of != nullptr) {
      require_one_sided("FOR SYSTEM_TIME AS OF");
      right_ = aliased(
          named != nullptr ? bind_named_table(*named, context_) : bind_query(*derived->query, context_),
          item);
      spec_.temporal = bind_as_of(*as_of, left_, right_, item.span, context_);
      is_lookup_ = !spec_.temporal;
    } else if (derived != nullptr && derived->lateral) {
      bind_lateral(item);
    } else {
      right_ = bind_table(item, context_);
    }
  }

  void bind_lateral(const syntax::TableReference& item) {
    Correlation correlation{left_.scope, context_};
    Context inner = context_;
    inner.correlation = &correlation;
    right_ = bind_table(item, inner);
    if (correlation.uses() > 0) require_one_sided("LATERAL");
    const Decorrelator decorrelator{left_.plan, correlation.arguments(), context_, item.span};
    const Correlated rows = decorrelator.decorrelate(right_.plan);
    right_.plan = rows.plan;
    spec_.conditions = decorrelator.join_conditions(rows.conditions);
  }

  plan::Conditions bind_on(const Scope& scope) const {
    if (join_->condition == nullptr) return {};
    return plan::conjuncts_of(
        ExpressionBinder{context_, scope, {.name = "ON"}}.bind_condition(*join_->condition));
  }

  Relation join_elements(std::string_view words) const {
    require_one_sided(words);
    if (join_->natural || !join_->using_columns.empty())
      throw unsupported(fmt::format("NATURAL or USING with {}", words), origin_.span);
    const Relation elements =
        aliased(bind_elements(left_, *join_->right, spec_.kind == JoinKind::left, context_), *join_->right);
    Relation result{elements.plan, side_by_side(left_.scope, elements.scope, 0)};
    const plan::Conditions conditions = bind_on(result.scope);
    if (conditions.empty()) return result;
    const ExprPtr condition = conditions.size() == 1 ? conditions.front() : context_.call("AND", conditions);
    result.plan = spec_.kind == JoinKind::inner ? apply_condition(result.plan, condition, context_)
                                                : with_condition(*result.plan->as<plan::Unnest>(), condition);
    return result;
  }

  std::vector<syntax::Identifier> using_columns() const {
    if (!join_->natural) return join_->using_columns;
    const std::vector<std::string> right_names = right_.scope.names();
    const std::unordered_set<std::string> on_the_right{right_names.begin(), right_names.end()};
    std::vector<syntax::Identifier> shared;
    for (const std::string& name : left_.scope.names()) {
      if (on_the_right.contains(name)) shared.push_back({name, origin_.span});
    }
    return shared;
  }

  static ExprPtr column_of(const Scope& scope, const syntax::Identifier& column) {
    const syntax::Name name{{column}};
    const auto match = scope.find(name);
    if (!match || match->parts != 1) throw scope.unknown(name);
    return value_of(*match, name);
  }

  std::vector<Merged> bind_using() {
    std::vector<Merged> merged;
    for (const syntax::Identifier& name : using_columns()) {
      const ExprPtr left = column_of(left_.scope, name);
      const ExprPtr right = plan::shift(column_of(right_.scope, name), left_.plan->width());
      spec_.conditions.push_back(context_.call("=", {left, right}, name.span));
      merged.push_back({name.text, *plan::as_column(*left), *plan::as_column(*right)});
    }
    return merged;
  }

  ExprPtr merged_value(const ExprPtr& left, const ExprPtr& right) const {
    const JoinKind kind = kind_of(*join_).first;
    if (kind == JoinKind::full) return context_.call("COALESCE", {left, right}, origin_.span);
    const ExprPtr& present = kind == JoinKind::right ? right : left;
    return cast(present, common_type(left->type(), right->type()).value_or(present->type()),
                context_.expressions());
  }

  /// The columns of USING come first, and once.
  Relation merge(const Relation& joined, const std::vector<Merged>& merged) const {
    plan::ExtraColumns extra{joined.plan};
    Scope scope;
    std::unordered_set<int> hidden;
    for (const auto& [name, left, right] : merged) {
      const ExprPtr value = merged_value(joined.plan->ref(left), joined.plan->ref(right));
      scope.add({{}, name, column_ref(extra.add(value), value->type())});
      hidden.insert({left, right});
    }
    for (Scope::Entry entry : joined.scope.entries()) {
      entry.needs_qualifier = entry.needs_qualifier || hidden.contains(*plan::as_column(*entry.value));
      scope.add(std::move(entry));
    }
    return {extra.plan(), std::move(scope)};
  }

  const syntax::Join* join_;
  Context context_;
  Relation left_;
  Relation right_;
  plan::Join::Spec spec_;
  plan::Origin origin_;
  bool is_lookup_ = false;
};

}  // namespace

Relation bind_join(const syntax::Join& join, const Context& context) {
  return JoinBinder{join, context}.bind();
}

}  // namespace weir::binder
