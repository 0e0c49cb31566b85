#pragma once

#include <string>

#include "weir/session.hpp"
#include "weir/version.hpp"

/// Starts the function by which a shared object adds functions, connectors and formats to a session:
///
///     WEIR_PLUGIN(session) { session.add_function(...); }
#define WEIR_PLUGIN(session)                                                                              \
  extern "C" [[gnu::visibility("default")]] const char* weir_plugin_version() { return ::weir::version; } \
  extern "C" [[gnu::visibility("default")]] void weir_plugin_add_to(::weir::Session&(session))

namespace weir {

/// A shared object with a `WEIR_PLUGIN`. It is never unloaded, since what it adds may outlive any session.
class Plugin {
public:
  /// Throws if the file is no plug-in, or was built for another version of weir.
  explicit Plugin(std::string path);

  void add_to(Session& session) const;

private:
  std::string path_;
  void (*add_to_)(Session&);
};

}  // namespace weir
