#include "sql/binder/context.hpp"

#include "core/errors.hpp"
#include "expressions/functions/registry.hpp"

namespace weir::binder {

ExprPtr Context::call(std::string_view name, std::vector<ExprPtr> arguments, const Span& span) const {
  return builtin_functions().resolve(name, std::move(arguments), expressions(), span);
}

Context Context::inside(const Span& span) const {
  constexpr int max_depth = 1000;
  if (depth >= max_depth)
    throw input_error("the query, with its views, nests more than {} deep", max_depth).at(span);
  Context inner = *this;
  ++inner.depth;
  return inner;
}

Error unsupported(std::string_view feature, const Span& span) {
  return input_error("{} is not supported", feature).at(span);
}

}  // namespace weir::binder
