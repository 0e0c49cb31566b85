#pragma once

#include <string>
#include <vector>

#include "clients/tls/socket_stream.hpp"
#include "core/host_port.hpp"
#include "weir/options.hpp"

namespace weir::redis {

/// Where Redis is, and how to log in.
struct Server {
  HostPort address{.port = 6379};
  bool is_cluster = false;
  /// Beside `address`.
  std::vector<HostPort> cluster_nodes;
  std::string username;
  std::string password;
  int database = 0;
  /// For connecting, and for each read and write.
  Duration timeout{5000};
  tls::ClientOptions tls;

  void declare(OptionTable& table);
  /// Those to try first, in order. Throws if there is none, or the options contradict each other.
  std::vector<HostPort> seeds() const;
};

}  // namespace weir::redis
