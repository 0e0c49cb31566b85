#include "weir/topology.hpp"

#include "core/errors.hpp"

namespace weir {
namespace {

/// A shuffle has a channel for each pair of partitions.
constexpr int most_partitions = 1024;

bool has_factories(const SourceNode& node) { return node.source.make_enumerator && node.source.make_reader; }
bool has_factories(const OperatorNode& node) { return node.make_operator != nullptr; }
bool has_factories(const Sink& sink) { return sink.make_writer != nullptr; }

void check_inputs(const Node& node, const std::vector<Node>& earlier) {
  const bool is_source = std::holds_alternative<SourceNode>(node.task);
  if (is_source && !node.inputs.empty()) throw input_error("{} is a source, but has inputs", node.name);
  if (!is_source && node.inputs.empty()) throw input_error("{} has no input", node.name);
  for (const Input& input : node.inputs) {
    if (input.from >= earlier.size()) {
      throw input_error("{} reads from node {}, which has not been added", node.name, input.from);
    }
    if (std::holds_alternative<Sink>(earlier[input.from].task)) {
      throw input_error("{} reads from {}, which is a sink", node.name, earlier[input.from].name);
    }
  }
}

}  // namespace

NodeId Topology::add(Node node) {
  if (node.parallelism < 1 || node.parallelism > most_partitions) {
    throw input_error("the parallelism of {} must be from 1 to {}, not {}", node.name, most_partitions,
                      node.parallelism);
  }
  if (!std::visit([](const auto& task) { return has_factories(task); }, node.task)) {
    throw input_error("{} lacks a factory for its tasks", node.name);
  }
  check_inputs(node, nodes_);
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

}  // namespace weir
