#include "sql/binder/correlation.hpp"

#include "sql/binder/placeholder.hpp"

namespace weir::binder {

ExprPtr Correlation::find(const syntax::Name& name) {
  const auto match = outer_->find(name);
  const ExprPtr value = match ? value_of(*match, name) : parent_ != nullptr ? parent_->find(name) : nullptr;
  if (value == nullptr) return nullptr;
  ++uses_;
  return parameter(arguments_.add(value), value->type(), name.span());
}

ExprPtr parameter(int index, const Type& type, const Span& span) {
  return placeholder("$parameter" + std::to_string(index), Parameter{index}, type, {}, span);
}

}  // namespace weir::binder
