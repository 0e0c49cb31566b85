#pragma once

#include "expressions/functions/registry.hpp"

/// Each family of built-in functions is declared in the file of its name.
namespace weir {

void add_comparison_functions(FunctionRegistry& registry);
void add_logical_functions(FunctionRegistry& registry);
void add_conditional_functions(FunctionRegistry& registry);
void add_arithmetic_functions(FunctionRegistry& registry);
void add_rounding_functions(FunctionRegistry& registry);
void add_math_functions(FunctionRegistry& registry);
void add_random_functions(FunctionRegistry& registry);
void add_radix_functions(FunctionRegistry& registry);
void add_value_functions(FunctionRegistry& registry);
void add_array_functions(FunctionRegistry& registry);
void add_map_functions(FunctionRegistry& registry);
void add_string_functions(FunctionRegistry& registry);
void add_replacement_functions(FunctionRegistry& registry);
void add_substring_functions(FunctionRegistry& registry);
void add_pattern_functions(FunctionRegistry& registry);
void add_regular_expression_functions(FunctionRegistry& registry);
void add_encoding_functions(FunctionRegistry& registry);
void add_hash_functions(FunctionRegistry& registry);
void add_time_field_functions(FunctionRegistry& registry);
void add_time_arithmetic_functions(FunctionRegistry& registry);
void add_time_text_functions(FunctionRegistry& registry);
void add_clock_functions(FunctionRegistry& registry);
void add_json_query_functions(FunctionRegistry& registry);
void add_json_building_functions(FunctionRegistry& registry);

}  // namespace weir
