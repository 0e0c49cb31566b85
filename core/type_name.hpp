#pragma once

#include <string>
#include <typeinfo>

namespace weir {

/// A user's C++ type, as they would write it.
std::string name_of_type(const std::type_info& type);

}  // namespace weir
