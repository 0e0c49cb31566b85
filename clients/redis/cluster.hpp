#pragma once

#include <string_view>

#include "clients/redis/client.hpp"

namespace weir::redis {

/// Its clients send each command to the node that has its key, and follow slots that move. They share what
/// they learn of the nodes, so that a new one finds the cluster even if the nodes in the options are down.
Connector make_cluster_connector(const Server& server);

/// Which of the cluster's 16,384 slots has a key.
size_t slot_of(std::string_view key);

}  // namespace weir::redis
