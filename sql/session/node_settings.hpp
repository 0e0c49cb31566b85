#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weir/cluster.hpp"
#include "weir/options.hpp"
#include "weir/time_zone.hpp"

namespace weir::session {

/// The `weir.nodes` settings.
class NodeSettings {
public:
  static constexpr const char* certificates_key = "weir.nodes.tls";
  static constexpr const char* detach_key = "weir.nodes.detach";

  void declare(OptionTable& table);

  /// Unset if jobs run in this process.
  std::optional<Cluster> cluster() const;
  bool detaches() const { return detaches_; }

private:
  std::vector<std::string> addresses_;
  std::optional<std::string> certificates_;
  Duration timeout_{Cluster{}.timeout};
  bool detaches_ = false;
};

/// This machine's zone, under a name that means the same on every other.
TimeZone portable_local_zone();

}  // namespace weir::session
