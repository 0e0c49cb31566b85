#pragma once

#include <future>
#include <string>

#include "actors/caf/network.hpp"
#include "weir/cluster.hpp"

namespace weir::nodes {

/// Puts the node's name before the error's message.
Error at_node(std::string_view address, Error error);

/// Opens connections to nodes. Its errors name the node.
class Dialer {
public:
  /// `network` must outlive the dialer and its connections.
  Dialer(actors::Network& network, network::PeerOptions options)
      : network_{network}, options_{std::move(options)} {}
  Dialer(actors::Network& network, const Cluster& cluster);

  /// Returns at once, so that nodes which do not answer are waited for together.
  std::future<network::ConnectionPtr> dial(std::string address) const;

private:
  actors::Network& network_;
  network::PeerOptions options_;
};

}  // namespace weir::nodes
