#pragma once

#include "sql/binder/context.hpp"

namespace weir::binder {

/// The rows of `input` for which `condition`, which may hold subqueries, is TRUE. They may have more columns
/// after the input's own.
plan::PlanPtr apply_condition(plan::PlanPtr input, const ExprPtr& condition, const Context& context);

/// As `plan::filter`, but conditions go into the joins at the top of `input` and bound its ranks. That
/// decides what kind of step each is, and so which columns are still time attributes, which the rest of
/// the query must know. All other pushing down waits until it is known which nodes are shared.
plan::PlanPtr filter_joins(const plan::PlanPtr& input, plan::Conditions conditions);

}  // namespace weir::binder
