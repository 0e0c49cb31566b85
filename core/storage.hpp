#pragma once

#include <type_traits>

#include "weir/type.hpp"
#include "weir/values.hpp"

namespace weir {

/// Whether values of this storage stand alone, with no child columns.
constexpr bool is_scalar(Storage storage) { return storage != Storage::list && storage != Storage::row; }

/// Calls `visit(std::type_identity<T>{})` with the C++ type of a scalar storage. An opaque value's
/// address passes for an integer.
template <class Visitor>
decltype(auto) visit_scalar(Storage storage, Visitor visit) {
  switch (storage) {
    case Storage::boolean: return visit(std::type_identity<bool>{});
    case Storage::float64: return visit(std::type_identity<double>{});
    case Storage::decimal: return visit(std::type_identity<Int128>{});
    case Storage::timestamp: return visit(std::type_identity<Timestamp>{});
    case Storage::string: return visit(std::type_identity<StringRef>{});
    default: return visit(std::type_identity<int64_t>{});
  }
}

}  // namespace weir
