#pragma once

#include <memory>

namespace weir {

template <auto release>
struct Release {
  void operator()(auto* object) const { release(object); }
};

/// Owns an object of a C library, and gives it back with the function `release`.
template <class T, auto release>
using Handle = std::unique_ptr<T, Release<release>>;

}  // namespace weir
