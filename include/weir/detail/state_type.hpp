#pragma once

#include <typeinfo>

namespace boost::archive {
class binary_iarchive;  // NOLINT(readability-identifier-naming)
class binary_oarchive;  // NOLINT(readability-identifier-naming)
}  // namespace boost::archive

namespace weir::detail {

/// What keyed state needs to know of a C++ type whose objects it holds. See `weir/state.hpp`.
struct StateType {
  const std::type_info* id;
  void* (*create)();
  void (*destroy)(void* object);
  void (*save)(const void* object, boost::archive::binary_oarchive& archive);
  void (*load)(void* object, boost::archive::binary_iarchive& archive);
};

}  // namespace weir::detail
