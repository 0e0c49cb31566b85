#pragma once

#include <string>
#include <vector>

#include "weir/topology.hpp"

namespace weir::nodes {

/// All that can be compared of a topology's node: everything but its code.
struct NodeOutline {
  std::string name;
  uint64_t fingerprint;
};
using Outline = std::vector<NodeOutline>;

Outline outline_of(const Topology& topology);

/// Throws unless what was `built` here is what the coordinator `wanted`, and names the first difference.
void require_same(const Outline& wanted, const Outline& built);

}  // namespace weir::nodes
