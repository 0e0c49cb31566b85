#include "actors/nodes/dialer.hpp"

#include "actors/network/sockets.hpp"
#include "core/errors.hpp"

namespace weir::nodes {

Error at_node(std::string_view address, Error error) {
  return std::move(error).within(fmt::format("node {}", address));
}

Dialer::Dialer(actors::Network& network, const Cluster& cluster)
    : Dialer{network,
             network::PeerOptions{network::load_credentials(cluster.certificates), cluster.timeout}} {
  if (cluster.nodes.empty()) throw input_error("a cluster needs at least one node");
  if (cluster.timeout < Cluster::shortest_timeout || cluster.timeout > Cluster::longest_timeout) {
    throw input_error("the timeout of nodes must be from {} to {} ms", Cluster::shortest_timeout,
                      Cluster::longest_timeout);
  }
}

std::future<network::ConnectionPtr> Dialer::dial(std::string address) const {
  return std::async(std::launch::async,
                    [&network = network_, options = options_, address = std::move(address)] {
                      const HostPort place = network::parse_node_address(address);
                      try {
                        return network.dial(place, options);
                      } catch (...) {
                        throw at_node(address, current_error());
                      }
                    });
}

}  // namespace weir::nodes
