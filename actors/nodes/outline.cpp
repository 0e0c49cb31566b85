#include "actors/nodes/outline.hpp"

#include <algorithm>

#include "actors/job_plan.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"

namespace weir::nodes {
namespace {

Hash fingerprint_of(const Node& node) {
  Hash hash = hash_bytes(node.name);
  const auto mix = [&hash](auto... values) {
    ((hash = hash_combine(hash, static_cast<uint64_t>(values))), ...);
  };
  const Identity identity = node.identity.value_or(Identity{});
  mix(node.task.index(), node.parallelism, actors::is_local(node), identity.definition);
  for (const Input& input : node.inputs) {
    mix(input.from, input.port, input.routing.rule, input.routing.key.size());
    for (const int column : input.routing.key) mix(column);
  }
  return hash;
}

}  // namespace

Outline outline_of(const Topology& topology) {
  Outline outline;
  for (const Node& node : topology.nodes()) outline.push_back({node.name, fingerprint_of(node)});
  return outline;
}

void require_same(const Outline& wanted, const Outline& built) {
  const auto [theirs, ours] =
      std::ranges::mismatch(wanted, built, {}, &NodeOutline::fingerprint, &NodeOutline::fingerprint);
  if (theirs == wanted.end() && ours == built.end()) return;
  throw input_error("it builds another topology, which differs at {}",
                    (theirs == wanted.end() ? ours : theirs)->name)
      .hint("run the same program, with the same plug-ins, on all nodes and clients");
}

}  // namespace weir::nodes
