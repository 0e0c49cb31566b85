#include "sql/binder/select.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/binder/aggregation.hpp"
#include "sql/binder/conditions.hpp"
#include "sql/binder/current_watermark.hpp"
#include "sql/binder/over_calls.hpp"
#include "sql/binder/state_ttl.hpp"
#include "sql/binder/subqueries.hpp"
#include "sql/binder/windows.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/sort.hpp"

namespace weir::binder {
namespace {

std::string name_of(const syntax::SelectItem& item, size_t position) {
  if (item.alias) return item.alias->text;
  if (const auto* name = item.value->as<syntax::Name>()) return name->last();
  return "EXPR$" + std::to_string(position);
}

/// Binds the clauses of one SELECT, all over the rows of FROM, and then adds the step for each in turn.
class SelectBinder {
public:
  SelectBinder(const syntax::Select& select, const Relation& from, const Context& context)
      : select_{&select}, scope_{&from.scope}, context_{context}, projection_{from.plan, {}} {}

  Relation bind(const syntax::Query& query) && {
    if (select_->where != nullptr) {
      ExpressionBinder binder{context_, *scope_, {.name = "WHERE", .select_list = select_->items}};
      projection_.input =
          apply_condition(projection_.input, binder.bind_condition(*select_->where), context_);
    }
    GroupBy group_by = bind_group_by(*select_, *scope_, context_);
    if (select_->from != nullptr) group_by.time_to_live = hinted_time_to_live(select_->hints, *select_->from);
    groups_may_be_empty_ = group_by.keys.empty();
    bind_items();
    plan::Ordering ordering = bind_ordering(query);
    compute(std::move(group_by));

    std::vector<std::string> names = names_;
    names.resize(projection_.exprs.size(), "$order");
    plan::PlanPtr rows = plan::project(projection_.input, projection_.exprs, std::move(names));
    if (select_->distinct) rows = plan::distinct(rows, {"DISTINCT", query.span});
    rows = plan::sort(rows, std::move(ordering), ordering_origin(query));
    if (projection_.exprs.size() > names_.size())
      rows = plan::pick(rows, plan::column_range(0, static_cast<int>(names_.size())));
    return {rows, Scope{*rows, names_}};
  }

private:
  ExpressionBinder binder_for(std::string_view clause, bool allows_over,
                              decltype(Clause::intercept) intercept = {}) const {
    return {context_,
            *scope_,
            {.name = clause,
             .allows_aggregates = true,
             .groups_may_be_empty = groups_may_be_empty_,
             .allows_over = allows_over,
             .select_list = select_->items,
             .windows = select_->windows,
             .intercept = std::move(intercept)}};
  }

  /// In ORDER BY and QUALIFY, the names of the select list come before those of FROM.
  ExpressionBinder binder_with_aliases(std::string_view clause) const {
    return binder_for(clause, true, [this](const syntax::Expression& expression) -> ExprPtr {
      const auto* name = expression.as<syntax::Name>();
      if (name == nullptr || name->parts.size() > 1) return nullptr;
      const auto items = items_by_name_.find(name->last());
      if (items == items_by_name_.end()) return nullptr;
      const ExprPtr& first = items->second.front();
      if (std::ranges::any_of(items->second, [&](const ExprPtr& other) { return *other != *first; })) {
        throw input_error("column `{}` is ambiguous", name->last()).at(expression.span);
      }
      return first;
    });
  }

  void add_item(std::string name, ExprPtr value) {
    items_by_name_[name].push_back(value);
    names_.push_back(std::move(name));
    projection_.exprs.push_back(std::move(value));
  }

  void bind_items() {
    ExpressionBinder binder = binder_for("SELECT", true);
    UniqueNames unique;
    for (const syntax::SelectItem& item : select_->items) {
      const auto* star = item.value->as<syntax::Star>();
      if (star == nullptr) {
        add_item(name_of(item, names_.size()), binder.bind(*item.value));
        unique.add(names_.back());
        continue;
      }
      if (scope_->entries().empty()) throw input_error("`*` needs a FROM clause").at(item.value->span);
      for (const Scope::Entry& entry : scope_->expand(star->qualifier)) {
        const auto column = plan::as_column(*entry.value);
        add_item(unique.add(entry.name),
                 column ? column_ref(*column, entry.value->type(), item.value->span) : entry.value);
      }
    }
  }

  std::optional<int> ordinal_of(const syntax::Expression& key) const {
    const auto* number = key.as<syntax::Literal>();
    if (number == nullptr || !number->type.is_integer()) return std::nullopt;
    const int64_t ordinal = std::stoll(number->text);
    if (ordinal < 1 || std::cmp_greater(ordinal, names_.size())) {
      throw input_error("ORDER BY {} is out of range: the query has {}", ordinal,
                        counted(names_.size(), "column"))
          .at(key.span);
    }
    return static_cast<int>(ordinal - 1);
  }

  /// Keys that are not in the select list become columns after it.
  plan::Ordering bind_ordering(const syntax::Query& query) {
    plan::Ordering ordering{.offset = query.offset.value_or(0), .limit = query.limit};
    ExpressionBinder binder = binder_with_aliases("ORDER BY");
    std::vector<ExprPtr>& exprs = projection_.exprs;
    plan::ExprList distinct;
    std::vector<size_t> first_places;
    const auto place_of = [&](const ExprPtr& value, size_t if_new) {
      const int index = distinct.add(value);
      first_places.resize(distinct.size(), if_new);
      return first_places[index];
    };
    for (size_t place = 0; place < exprs.size(); ++place) place_of(exprs[place], place);
    for (const syntax::SortKey& key : query.order_by) {
      auto column = ordinal_of(*key.value);
      if (!column) {
        const ExprPtr value = binder.bind(*key.value);
        column = place_of(value, exprs.size());
        if (std::cmp_equal(*column, exprs.size())) exprs.push_back(value);
      }
      if (select_->distinct && exprs.size() > names_.size()) {
        throw input_error("with DISTINCT, ORDER BY can only use what is selected").at(key.value->span);
      }
      ordering.keys.push_back(sort_column(*column, key));
    }
    // The rows of a subquery have no order, unless it decides which of them there are.
    if (context_.depth > 0 && !query.limit && !query.offset) ordering.keys.clear();
    return ordering;
  }

  static plan::Origin ordering_origin(const syntax::Query& query) {
    if (query.order_by.empty()) return {"LIMIT", query.span};
    return {"ORDER BY", query.order_by.front().value->span.through(query.order_by.back().value->span)};
  }

  /// Adds the steps that replace the placeholders. HAVING and QUALIFY ride along as the last expressions.
  void compute(GroupBy group_by) {
    std::vector<ExprPtr>& exprs = projection_.exprs;
    if (select_->qualify != nullptr)
      exprs.push_back(binder_with_aliases("QUALIFY").bind_condition(*select_->qualify));
    if (select_->having != nullptr)
      exprs.push_back(binder_for("HAVING", false).bind_condition(*select_->having));
    expand_group_window(projection_, group_by);
    if (!select_->group_by.empty() || select_->having != nullptr || has_aggregates(exprs)) {
      apply_grouping(projection_, std::move(group_by), context_);
    }
    if (select_->having != nullptr) filter_by_last();
    expand_current_watermarks(projection_);
    expand_subqueries(projection_, context_);
    expand_over_calls(projection_);
    if (select_->qualify != nullptr) filter_by_last();
  }

  void filter_by_last() {
    projection_.input = apply_condition(projection_.input, projection_.exprs.back(), context_);
    projection_.exprs.pop_back();
  }

  const syntax::Select* select_;
  const Scope* scope_;
  Context context_;
  Projection projection_;
  /// Of the select list, with which the projection starts.
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::vector<ExprPtr>> items_by_name_;
  bool groups_may_be_empty_ = false;
};

}  // namespace

Relation bind_select(const syntax::Select& select, const Relation& from, const syntax::Query& query,
                     const Context& context) {
  // Hints on how to join change no result, and are passed over, but for this one.
  for (const syntax::Hint& hint : select.hints) {
    if (hint.name.text == "LOOKUP" &&
        std::ranges::count(hint.options, "retry-predicate", &syntax::Option::key) > 0)
      throw unsupported("retrying a lookup that finds nothing", hint.name.span);
  }
  return SelectBinder{select, from, context}.bind(query);
}

}  // namespace weir::binder
