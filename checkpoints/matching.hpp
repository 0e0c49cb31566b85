#pragma once

#include <span>
#include <vector>

#include "checkpoints/manifest.hpp"
#include "weir/error.hpp"

namespace weir::checkpoints {

/// For each of the nodes that a job has now, the one of `stored` that it carries on from, or null if it is
/// new. Throws, naming a node, if the job has changed in a way that would make its results wrong.
std::vector<const NodeRecord*> match_nodes(std::span<const NodeRecord> nodes,
                                           std::span<const NodeRecord> stored);

/// Whether `match_nodes` threw it.
bool is_misfit(const Error& error);

}  // namespace weir::checkpoints
