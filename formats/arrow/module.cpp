#include "formats/arrow/module.hpp"

#include <array>
#include <climits>
#include <cstdlib>
#include <string>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace weir::columnar {
namespace {

/// Of the program or the shared library that holds this code.
std::string own_folder() {
  Dl_info symbol{};
  void* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&arrow_module), &symbol, &map, RTLD_DL_LINKMAP);
  const char* name = map != nullptr ? static_cast<link_map*>(map)->l_name : "";
  std::array<char, PATH_MAX> resolved{};
  if (realpath(*name == '\0' ? "/proc/self/exe" : name, resolved.data()) == nullptr) return ".";
  const std::string path = resolved.data();
  return path.substr(0, path.rfind('/'));
}

std::string module_path() {
  constexpr const char* file = "/libweir_arrow.so";
  if (const char* folder = secure_getenv("WEIR_MODULE_PATH")) return std::string{folder} + file;
  const std::string own = own_folder();
  for (const char* folder : {"", "/.."}) {
    std::string path = fmt::format("{}{}/weir-modules{}", own, folder, file);
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return {};
}

// Arrow needs a newer C++ runtime and OpenSSL than the system's, so it gets a namespace to itself.
const ModuleApi& load() {
  const std::string path = module_path();
  if (path.empty() || access(path.c_str(), F_OK) != 0) {
    throw input_error("Parquet and ORC need Apache Arrow, and this weir has no module for it")
        .hint("install micromamba and build weir again, or name the module's folder in WEIR_MODULE_PATH");
  }
  void* library = dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_LAZY);
  void* entry = library != nullptr ? dlsym(library, module_entry) : nullptr;
  if (entry == nullptr) {
    throw input_error("cannot load Apache Arrow for Parquet and ORC: {}", dlerror())
        .hint("`scripts/conda-env arrow` installs its libraries; then build weir again");
  }
  return *reinterpret_cast<const ModuleApi* (*)()>(entry)();
}

}  // namespace

const ModuleApi& arrow_module() {
  static const ModuleApi& api = load();
  return api;
}

}  // namespace weir::columnar
