#include "clients/lazy_library.hpp"

#include <dlfcn.h>

#include "core/errors.hpp"

namespace weir {

void* find_function(const char* library, const char* name) {
  void* loaded = dlopen(library, RTLD_LAZY);
  void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (function == nullptr) throw input_error("cannot load a library that weir needs: {}", dlerror());
  return function;
}

}  // namespace weir
