#include "actors/nodes/caller.hpp"

#include "actors/nodes/dialer.hpp"
#include "actors/nodes/protocol.hpp"
#include "core/errors.hpp"

namespace weir::nodes {
namespace {

std::string ask(const std::string& node, const network::ConnectionPtr& connection,
                const std::string& request) {
  try {
    connection->send(encode(Call{request}));
    return receive<Accepted>(*connection).reply;
  } catch (...) {
    throw at_node(node, current_error());
  }
}

}  // namespace

void call_nodes(const Cluster& cluster, const std::function<bool(const std::string& node, const Ask&)>& visit,
                const std::function<void(const Error&)>& on_unreachable) {
  actors::Network network;
  const Dialer dialer{network, cluster};
  std::vector<std::future<network::ConnectionPtr>> calls;
  calls.reserve(cluster.nodes.size());
  for (const std::string& node : cluster.nodes) calls.push_back(dialer.dial(node));

  size_t unreachable = 0;
  for (size_t index = 0; index < calls.size(); ++index) {
    network::ConnectionPtr connection;
    try {
      connection = calls[index].get();
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::environment || ++unreachable == calls.size()) throw;
      on_unreachable(error);
      continue;
    }
    const std::string& node = cluster.nodes[index];
    if (!visit(node, std::bind_front(ask, node, connection))) return;
  }
}

}  // namespace weir::nodes
