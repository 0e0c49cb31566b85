#pragma once

#include <string>
#include <vector>

#include "weir/error.hpp"

namespace weir::binder {

/// The scalar, aggregate and OVER functions, in order, without the operators that are symbols.
std::vector<std::string> function_names();

/// With a hint if `name`, in upper case, is a misspelling or another dialect's word.
Error unknown_function(std::string_view name);

}  // namespace weir::binder
