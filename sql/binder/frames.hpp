#pragma once

#include <span>

#include "operators/over/over.hpp"
#include "sql/binder/expressions.hpp"
#include "sql/parser/syntax/query.hpp"

namespace weir::binder {

/// `window` with all that it takes from the named window that it extends.
syntax::Window complete_window(const syntax::Window& window, std::span<const syntax::NamedWindow> named);

/// The frame of a complete window that is ordered by `order`.
Frame bind_frame(const syntax::Window& window, std::span<const ExprPtr> order, const Context& context);

}  // namespace weir::binder
