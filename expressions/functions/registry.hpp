#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/functions/function.hpp"

namespace weir {

/// Scalar functions and operators by name, in any case. Several families may declare the same name, as
/// arithmetic and time both do with `+`.
class FunctionRegistry {
public:
  /// The functions that are added from now on belong to `family`, a heading of the function reference.
  void begin_family(std::string_view family) { family_ = family; }
  Function& add(FunctionDoc doc);

  /// In the order of declaration.
  const std::deque<Function>& functions() const { return functions_; }
  bool contains(std::string_view name) const;
  /// With the aliases.
  std::vector<std::string> names() const;

  /// A typed call, with implicit casts, and folded if it is constant. Throws if there is no such function,
  /// or none that takes these arguments.
  ExprPtr resolve(std::string_view name, std::vector<ExprPtr> arguments, const ExprContext& context,
                  const Span& span = {}) const;

private:
  std::vector<const Function*> find(std::string_view name) const;

  std::string_view family_;
  std::deque<Function> functions_;
};

/// Flink's built-in scalar functions and operators.
const FunctionRegistry& builtin_functions();

}  // namespace weir
