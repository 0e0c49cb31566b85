#pragma once

namespace weir {

/// Loads the shared `library` for good, if it is not loaded yet. Throws if it or the function is not there.
void* find_function(const char* library, const char* name);

}  // namespace weir

/// Hides the C function `name` behind one that loads its library at the first call. This is for libraries
/// that bring dozens of others, which would otherwise be loaded whenever a program starts.
#define WEIR_LAZY_FUNCTION(library, name)                                                            \
  inline constexpr auto name = [](auto... arguments) {                                               \
    static const auto function = reinterpret_cast<decltype(&::name)>(find_function(library, #name)); \
    return function(arguments...);                                                                   \
  }
