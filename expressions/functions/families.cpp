#include "expressions/functions/families.hpp"

namespace weir {
namespace {

FunctionRegistry make_builtin_functions() {
  FunctionRegistry registry;
  add_comparison_functions(registry);
  add_logical_functions(registry);
  add_conditional_functions(registry);
  add_arithmetic_functions(registry);
  add_rounding_functions(registry);
  add_math_functions(registry);
  add_random_functions(registry);
  add_radix_functions(registry);
  add_value_functions(registry);
  add_array_functions(registry);
  add_map_functions(registry);
  add_string_functions(registry);
  add_replacement_functions(registry);
  add_substring_functions(registry);
  add_pattern_functions(registry);
  add_regular_expression_functions(registry);
  add_encoding_functions(registry);
  add_hash_functions(registry);
  add_time_field_functions(registry);
  add_time_arithmetic_functions(registry);
  add_time_text_functions(registry);
  add_clock_functions(registry);
  add_json_query_functions(registry);
  add_json_building_functions(registry);
  return registry;
}

}  // namespace

const FunctionRegistry& builtin_functions() {
  static const FunctionRegistry registry = make_builtin_functions();
  return registry;
}

}  // namespace weir
