#include "core/type_name.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>

namespace weir {

std::string name_of_type(const std::type_info& type) {
  return boost::erase_all_copy(boost::core::demangle(type.name()), "(anonymous namespace)::");
}

}  // namespace weir
