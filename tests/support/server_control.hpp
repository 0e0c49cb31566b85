#pragma once

#include <string>

/// The servers that tests/servers/run has started, by their names there. `NAME/FOLDER` is the one process
/// that runs in that folder of a server's.
namespace weir::test {

/// `host:port`.
std::string server_address(const std::string& name);
/// Where it keeps its files, certificates among them.
std::string server_folder(const std::string& name);

/// Kills the server, and starts it again on the same port and data once this is destroyed.
class ServerOutage {
public:
  explicit ServerOutage(std::string name);
  ServerOutage(const ServerOutage&) = delete;
  ServerOutage& operator=(const ServerOutage&) = delete;
  ServerOutage(ServerOutage&&) = delete;
  ServerOutage& operator=(ServerOutage&&) = delete;
  /// Returns once the server is ready. One that does not come back fails whatever uses it next.
  ~ServerOutage();

private:
  std::string name_;
};

inline void restart_server(const std::string& name) { const ServerOutage outage{name}; }

}  // namespace weir::test
