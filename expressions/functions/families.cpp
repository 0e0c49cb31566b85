#include "expressions/functions/families.hpp"

namespace weir {
namespace {

FunctionRegistry make_builtin_functions() {
  FunctionRegistry registry;
  return registry;
}

}  // namespace

const FunctionRegistry& builtin_functions() {
  static const FunctionRegistry registry = make_builtin_functions();
  return registry;
}

}  // namespace weir
