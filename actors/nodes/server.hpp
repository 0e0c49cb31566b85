#pragma once

#include <functional>
#include <memory>
#include <string>

#include "weir/cluster.hpp"
#include "weir/topology.hpp"

namespace weir::nodes {

/// Listens for coordinators, and runs its share of their jobs. Destroying it ends those shares as a crash
/// would, and waits for their tasks.
class Server {
public:
  struct Settings {
    /// `HOST:PORT`.
    std::string address;
    std::string certificates;
    /// 0: one per core.
    int threads = 0;
  };

  /// Called from many threads. What they throw goes to the peer that asked.
  struct Services {
    std::function<Topology(const Recipe&)> build;
    /// For `call_nodes`.
    std::function<std::string(std::string_view request)> answer;
    /// Hears of peers that are refused. It must not throw.
    std::function<void(const std::string&)> notify;
  };

  /// Throws if it cannot listen, or may not without TLS.
  Server(const Settings& settings, Services services);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  Server(Server&&) = delete;
  Server& operator=(Server&&) = delete;
  ~Server();

  /// With the port that the system chose, if it was left to.
  const std::string& address() const;

private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace weir::nodes
