#pragma once

#include "sql/binder/expressions.hpp"

namespace weir::binder {

/// A placeholder, whose arguments are all that the subquery uses of the outer row.
ExprPtr bind_subquery(const syntax::Subquery& subquery, const Span& span, ExpressionBinder& binder);
bool has_subquery(const ExprPtr& expr);

/// Replaces each subquery by columns that joins add to the input.
void expand_subqueries(Projection& projection, const Context& context);

/// The same for the conditions of a join, each of whose subqueries may use the columns of one input.
void expand_subqueries_in_inputs(plan::PlanPtr& left, plan::PlanPtr& right, plan::Conditions& conditions,
                                 const Context& context);

/// The rows of `input` that pass `condition`, if that is EXISTS, IN, SOME or ALL, or the negation of one.
/// Otherwise null.
plan::PlanPtr as_semi_join(const plan::PlanPtr& input, const ExprPtr& condition, const Context& context);

}  // namespace weir::binder
