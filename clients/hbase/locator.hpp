#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clients/hbase/cluster.hpp"
#include "clients/hbase/regions.hpp"

namespace weir::hbase {

/// Knows where the regions of a table are, and finds them again when they have split, merged or moved.
class Locator {
public:
  /// Throws at once if ZooKeeper knows of no HBase, or HBase of no such table.
  Locator(Cluster cluster, std::string table);

  Millis timeout() const { return cluster_.timeout.millis; }

  /// Repeats `attempt` after each error of the environment, with the regions found anew, for the few
  /// seconds that a region takes to move. A longer outage is for the caller to wait out.
  void follow_regions(const std::function<void()>& attempt);

  /// In the order of their keys. Valid until the next attempt.
  const std::vector<Region>& regions() const { return regions_; }
  /// It has a server; otherwise this throws an error of the environment.
  const Region& region_of(std::string_view key) const;

private:
  void load_regions();

  Cluster cluster_;
  std::string table_;
  std::optional<HostPort> meta_server_;
  /// Empty while they are in doubt.
  std::vector<Region> regions_;
};

}  // namespace weir::hbase
