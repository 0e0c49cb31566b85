#pragma once

#include <string>
#include <vector>

#include "core/host_port.hpp"
#include "weir/options.hpp"

namespace weir::hbase {

/// How to reach HBase.
struct Cluster {
  std::vector<HostPort> zookeepers;
  std::string parent_node = "/hbase";
  /// Of each wait for a server.
  Duration timeout{60'000};
};

/// Asks one ZooKeeper after another which server has the table `hbase:meta`, where all regions are listed.
HostPort find_meta_server(const Cluster& cluster);

}  // namespace weir::hbase
