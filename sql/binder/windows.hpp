#pragma once

#include "sql/binder/aggregation.hpp"
#include "sql/parser/syntax/query.hpp"

namespace weir::binder {

/// TUMBLE, HOP, CUMULATE or SESSION in FROM. Throws for any other function.
Relation bind_window_table(const syntax::TableFunction& function, const Span& span, const Context& context);

/// TUMBLE, HOP and SESSION in GROUP BY, and TUMBLE_START and its kin.
bool is_group_window_call(const syntax::Call& call);
/// A placeholder for such a call.
ExprPtr bind_group_window_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder);
/// Turns a group window into a window table function, and grouping by its bounds.
void expand_group_window(Projection& projection, GroupBy& group_by);

}  // namespace weir::binder
