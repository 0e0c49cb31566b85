#pragma once

#include <map>
#include <string>
#include <vector>

#include "weir/values.hpp"

namespace weir {

/// The processes that a job is spread over. Each is a `weir node`, or a program with a `Worker`.
struct Cluster {
  static constexpr Millis shortest_timeout = 100;
  static constexpr Millis longest_timeout = 600'000;

  /// As `HOST:PORT`. They must reach each other at these addresses too.
  std::vector<std::string> nodes;
  /// A folder as `make_certificates` fills it. Empty: no TLS, which is allowed on loopback only.
  std::string certificates;
  /// A node that is silent for this long is lost. It is also the length of the sinks' lease.
  Millis timeout = 3000;
};

/// Tells a node how to build a topology, since code does not cross the wire.
struct Recipe {
  /// One of the names in `WorkerOptions::topologies`.
  std::string factory;
  std::string argument;
  /// As SET takes them. The node reaches the checkpoint folder with those of its file system.
  std::map<std::string, std::string> settings;
};

struct Deployment {
  Cluster cluster;
  /// A node refuses the job unless this gives it the topology that was spawned.
  Recipe recipe;
};

/// Makes a certificate authority (`ca.crt`, `ca.key`), and a certificate of it for nodes and their clients
/// (`tls.crt`, `tls.key`). Throws rather than replace a file.
void make_certificates(const std::string& folder);

}  // namespace weir
