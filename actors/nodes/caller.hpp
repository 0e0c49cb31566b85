#pragma once

#include <functional>
#include <string>

#include "weir/cluster.hpp"
#include "weir/error.hpp"

namespace weir::nodes {

/// Sends a request to the `Server` of a node, and gives the reply. Throws what the node threw, or its loss.
using Ask = std::function<std::string(const std::string& request)>;

/// Gives `visit` each node that can be reached, in order, until it returns false. It may ask each node once.
/// The others go to `on_unreachable`. Throws if there are only such, or if a node refuses the connection.
void call_nodes(const Cluster& cluster, const std::function<bool(const std::string& node, const Ask&)>& visit,
                const std::function<void(const Error&)>& on_unreachable);

}  // namespace weir::nodes
