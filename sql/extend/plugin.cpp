#include "weir/plugin.hpp"

#include <dlfcn.h>

#include "core/user_code.hpp"

namespace weir {
namespace {

template <class Function>
Function* find_function(void* library, const char* name) {
  auto* function = reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) throw Error{"it has no WEIR_PLUGIN"}.hint("see docs/extending.md");
  return function;
}

void check_version(void* library) {
  const std::string_view built_for = find_function<const char*()>(library, "weir_plugin_version")();
  if (built_for == version) return;
  throw input_error("it was built for weir {}, but this is weir {}", built_for, version)
      .hint("build it again");
}

void* open_library(const std::string& path) {
  // A name without a slash would be looked for among the system's libraries.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  if (void* library = dlopen(file.c_str(), RTLD_NOW)) return library;
  std::string problem = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
  // Another version is the likeliest reason for a missing function, and the more useful thing to say.
  if (void* library = dlopen(file.c_str(), RTLD_LAZY)) check_version(library);
  if (problem.starts_with(file + ": ")) problem.erase(0, file.size() + 2);
  throw Error{std::move(problem)}.hint(
      fmt::format("a plug-in is a shared object that was built for weir {}", version));
}

}  // namespace

Plugin::Plugin(std::string path) : path_{std::move(path)} {
  add_to_ = run_user_code(fmt::format("cannot load the plug-in {}", path_), [this] {
    void* library = open_library(path_);
    check_version(library);
    return find_function<void(Session&)>(library, "weir_plugin_add_to");
  });
}

void Plugin::add_to(Session& session) const {
  run_user_code("plug-in " + path_, [&] { add_to_(session); });
}

}  // namespace weir
