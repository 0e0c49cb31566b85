#pragma once

#include <unordered_map>
#include <vector>

#include "sql/binder/expressions.hpp"
#include "sql/planner/nodes/aggregate.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"
#include "sql/planner/nodes/rank.hpp"

namespace weir::binder {

/// The rows of a subquery for all outer rows at once.
struct Correlated {
  /// Holds no parameter. The subquery's columns come first.
  plan::PlanPtr plan;
  /// Over its columns and the parameters: they pick the rows that belong to one outer row.
  plan::Conditions conditions;
};

/// Takes the parameters out of a subquery's plan, so that it can be joined to the outer query.
///
/// Conditions on parameters are pulled up for as long as they can be, at best into that join. Below a step
/// that they cannot pass, such as an aggregate, each parameter gets a column to carry it, and the step then
/// works on each value of the carriers apart. A carrier is a column that the subquery equates with the
/// parameter, or else comes from a join with the distinct values that the outer query has for it.
class Decorrelator {
public:
  /// `arguments`, over the rows of `outer`, are the values of the parameters. `span` is the subquery's.
  Decorrelator(plan::PlanPtr outer, std::vector<ExprPtr> arguments, Context context, Span span);

  Correlated decorrelate(const plan::PlanPtr& node) const;
  /// The conditions of a `Correlated`, over an outer row and then one of its own.
  plan::Conditions join_conditions(const plan::Conditions& conditions) const;
  /// The outer rows with more columns, and over them the one value that `subquery` has for each.
  Projection join_scalar(const plan::PlanPtr& subquery) const;

private:
  /// Rows with a column for each parameter.
  struct Carried {
    plan::PlanPtr plan;
    std::vector<int> carriers;
  };

  Correlated decorrelate_step(const plan::PlanPtr& node) const;
  Correlated decorrelate_calc(const plan::Calc& calc) const;
  Correlated decorrelate_join(const plan::Join& join) const;
  Carried decorrelate_aggregate(const plan::Aggregate& aggregate) const;
  Carried decorrelate_each_input(const plan::Node& node) const;
  Correlated rank_apart(const Carried& rows, plan::Rank::Spec spec, const plan::Origin& origin) const;

  Carried carry(Correlated rows) const;
  Correlated release(const Carried& rows) const;
  /// `grouping` for each value of the carriers, which come last in the result.
  Carried group(const Carried& rows, plan::Grouping grouping) const;
  /// The distinct values of some parameters.
  plan::PlanPtr domain(std::span<const int> parameters) const;
  /// Those of all parameters.
  Carried whole_domain() const;
  plan::PlanPtr join_on_carriers(JoinKind kind, const Carried& left, const Carried& right) const;
  /// The first column of the one row for each value of the carriers. The job fails if there are more.
  Carried single_values(Carried rows) const;
  ExprPtr not_distinct(ExprPtr left, ExprPtr right) const;
  /// The results of `calls`, which `rows` has from `first` on, or else what they give for no input.
  std::vector<ExprPtr> results_or_empty(const plan::Node& rows, int first,
                                        std::span<const AggregateCall> calls) const;
  int parameter_count() const { return static_cast<int>(arguments_.size()); }

  plan::PlanPtr outer_;
  std::vector<ExprPtr> arguments_;
  Context context_;
  plan::Origin origin_;
  mutable std::unordered_map<plan::PlanPtr, Correlated> done_;
};

}  // namespace weir::binder
