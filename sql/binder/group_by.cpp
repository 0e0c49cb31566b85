#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "sql/binder/aggregation.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::binder {
namespace {

using Set = std::vector<int>;
using Sets = std::vector<Set>;

/// Spells GROUPING SETS, ROLLUP and CUBE out as lists of keys.
class SetLister {
public:
  explicit SetLister(ExpressionBinder binder) : binder_{std::move(binder)} {}

  /// Each way to take one set from every item.
  Sets product(std::span<const syntax::ExpressionPtr> items) {
    Sets sets{{}};
    for (const syntax::ExpressionPtr& item : items) sets = combine(sets, sets_of(*item), item->span);
    return sets;
  }

  const std::vector<ExprPtr>& keys() const { return keys_.exprs(); }

private:
  /// As many as CUBE makes of 12 keys.
  static constexpr size_t max_sets = 4096;

  static void check_count(size_t count, const Span& span) {
    if (count > max_sets) throw input_error("GROUP BY has more than {} grouping sets", max_sets).at(span);
  }

  static Sets combine(const Sets& left, const Sets& right, const Span& span) {
    check_count(left.size() * right.size(), span);
    Sets sets;
    for (const Set& first : left) {
      for (const Set& second : right) {
        Set& both = sets.emplace_back(first);
        both.insert(both.end(), second.begin(), second.end());
      }
    }
    return sets;
  }

  Sets sets_of(const syntax::Expression& item) {
    const auto* call = item.as<syntax::Call>();
    const std::string_view form = call != nullptr ? call->name : std::string_view{};
    if (form == "ROW") return product(call->arguments);
    if (form == "GROUPING SETS") return listed(*call, item.span);
    if (form == "ROLLUP") return rollup(*call, item.span);
    if (form == "CUBE") return cube(*call, item.span);
    return {{keys_.add(binder_.bind(item))}};
  }

  Sets listed(const syntax::Call& call, const Span& span) {
    Sets sets;
    for (const syntax::ExpressionPtr& item : call.arguments) {
      std::ranges::move(sets_of(*item), std::back_inserter(sets));
      check_count(sets.size(), span);
    }
    return sets;
  }

  Sets rollup(const syntax::Call& call, const Span& span) {
    check_count(call.arguments.size() + 1, span);
    Sets sets{{}};
    for (const syntax::ExpressionPtr& item : call.arguments)
      sets.push_back(combine({sets.back()}, sets_of(*item), span).front());
    std::ranges::reverse(sets);
    return sets;
  }

  Sets cube(const syntax::Call& call, const Span& span) {
    Sets sets{{}};
    for (const syntax::ExpressionPtr& item : call.arguments)
      sets = combine(sets, {sets_of(*item).front(), {}}, span);
    return sets;
  }

  ExpressionBinder binder_;
  plan::ExprList keys_;
};

/// Sets with the same keys are equal, however they order or repeat them.
Sets without_repeats(Sets sets) {
  std::set<std::set<int>> seen;
  Sets kept;
  for (Set& set : sets) {
    if (seen.emplace(set.begin(), set.end()).second) kept.push_back(std::move(set));
  }
  return kept;
}

}  // namespace

GroupBy bind_group_by(const syntax::Select& select, const Scope& scope, const Context& context) {
  const std::vector<syntax::ExpressionPtr>& items = select.group_by;
  SetLister lister{{context, scope, {.name = "GROUP BY", .select_list = select.items}}};
  Sets sets = lister.product(items);
  if (select.distinct_groupings) sets = without_repeats(std::move(sets));
  return {lister.keys(), std::move(sets),
          items.empty() ? Span{} : items.front()->span.through(items.back()->span)};
}

}  // namespace weir::binder
