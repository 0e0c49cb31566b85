#pragma once

#include <span>

#include "sql/binder/context.hpp"

namespace weir::binder {

/// The rows of a table or a view. `use` is where the statement names it.
Relation bind_relation(const catalog::Relation& relation, std::span<const syntax::Hint> hints,
                       const Span& use, const Context& context);

/// A name bound by WITH, or else one of the catalog.
Relation bind_named_table(const syntax::NamedTable& table, const Context& context);

}  // namespace weir::binder
