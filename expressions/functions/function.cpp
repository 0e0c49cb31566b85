#include "expressions/functions/function.hpp"

namespace weir {

Function& Function::fallible() {
  traits_.fallible = true;
  return *this;
}

Function& Function::nondeterministic() {
  traits_.deterministic = false;
  return *this;
}

Function& Function::unfoldable() {
  traits_.foldable = false;
  return *this;
}

Function& Function::nullable() {
  traits_.nullable = true;
  return *this;
}

Function& Function::overload(std::vector<Parameter> parameters, Resolver resolve) {
  overloads_.push_back({std::move(parameters), std::move(resolve)});
  return *this;
}

Function& Function::overload(std::vector<Parameter> parameters, Type result, ColumnFunction function) {
  return overload(std::move(parameters), [result = std::move(result), function = std::move(function)](
                                             CallSite& call) { return call.compute(result, function); });
}

}  // namespace weir
