#include "clients/redis/server.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir::redis {
namespace {

std::vector<HostPort> parse_nodes(std::string_view text) {
  std::vector<HostPort> nodes;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find_first_of(",;"));
    const std::optional<HostPort> node = HostPort::parse(ascii::trim(item));
    if (!node || node->host.empty() || node->port == 0)
      throw Error{"expected `host:port`, with `,` between the nodes"};
    nodes.push_back(*node);
    text.remove_prefix(std::min(item.size() + 1, text.size()));
  }
  return nodes;
}

}  // namespace

void Server::declare(OptionTable& table) {
  table.add("host", address.host).doc("The server's name or address.");
  table.add("port", address.port).at_least(1).at_most(UINT16_MAX).doc("The server's port.");
  table.add("redis-mode", is_cluster, {{"single", false}, {"cluster", true}}).doc("`single` or `cluster`.");
  table.add_custom("cluster-nodes", "", [this](std::string_view text) { cluster_nodes = parse_nodes(text); })
      .doc("Some nodes of the cluster, beside or instead of `host`: `a:6379,b:6379`.");
  table.add("username", username).doc("The user to log in as.");
  table.add("password", password).doc("The password, if the server wants one.");
  table.add("database", database).at_least(0).doc("The database's number. A cluster has only 0.");
  table.add("timeout", timeout).at_least(1).at_most(millis_per_day).doc("How long to wait for the server.");
  tls.declare(table);
}

std::vector<HostPort> Server::seeds() const {
  if (!is_cluster && !cluster_nodes.empty())
    throw input_error("`cluster-nodes` needs 'redis-mode' = 'cluster'");
  std::vector<HostPort> all = cluster_nodes;
  if (!address.host.empty()) all.push_back(address);
  if (all.empty())
    throw input_error("a Redis table needs the option 'host'{}", is_cluster ? " or 'cluster-nodes'" : "");
  return all;
}

}  // namespace weir::redis
