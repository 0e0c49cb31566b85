#pragma once

#include "sql/binder/context.hpp"

namespace weir::binder {

/// `select` over the rows of `from`, with the ORDER BY, LIMIT and OFFSET of `query`.
Relation bind_select(const syntax::Select& select, const Relation& from, const syntax::Query& query,
                     const Context& context);

}  // namespace weir::binder
